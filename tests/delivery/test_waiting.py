"""Works that are not ready to go, and files that come after their work."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import bagit
import pytest

from extractor.pages.hit import Hit
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.store.availability import (
    note_unavailable,
    withdraw_file,
    withhold_removed_page,
)
from harvester.catalogue.store.runs import start_run
from harvester.catalogue.store.sightings import NewList, store_lists
from harvester.core.captures import Provenance
from tests.support.deliveries import CC_BY, TITLES
from tests.support.harvests import SITE, night, paper_of, record, see_document, see_list

PDF = f"{SITE}/paper.pdf"


def fetch_file(library, body=None):
    paper = paper_of(record(TITLES[0]), license=CC_BY)
    see_document(library.catalogue, "/paper.pdf", paper, body, store=library.store)


@pytest.mark.parametrize(
    "fields",
    [
        {"status": "submitted"},
        {"status": "in preparation"},
        {"status": "Under Review"},
        {"raw": f"{TITLES[0]}. In preparation for Küstenforschung."},
    ],
)
def test_a_work_waits_until_it_has_appeared_even_if_approved(library, fields):
    library.decide("approve", library.add(**fields).id)
    assert library.waiting() == ["not-published"]
    see_list(library.catalogue, "/other", [record(TITLES[0], volume="12", raw="as printed")])
    (sent,) = library.deliver(dry_run=True).targets[0].delivered
    assert "status" not in json.loads(sent.preview)


def test_what_is_accepted_or_said_to_be_out_goes(library):
    library.add(status="in press")
    library.add("Teachers in preparation for the tide", year=1990)
    library.decide("correct", library.add(TITLES[1], status="submitted").id, {"status": ""})
    assert library.deliver().delivered == 3


@pytest.mark.parametrize("reason", ["noindex", "gone"])
def test_a_work_on_a_withheld_page_waits_for_another_page(library, reason):
    entry, page = record(TITLES[0]), Provenance(f"{SITE}/a", night(0))
    entries = [(Hit(text=entry.raw), entry)]
    store_lists(library.catalogue, [NewList(page, "", entries, noindex=reason == "noindex")])
    if reason == "gone":
        withhold_removed_page(library.catalogue, page.url, night(1))
    merge_pending(library.catalogue)
    assert library.waiting() == [reason]
    library.add()
    assert library.deliver().delivered == 1


def test_a_withdrawn_file_is_neither_sent_nor_linked(library):
    library.add_with_file()
    withdraw_file(library.catalogue, PDF, night(1), follow=False)
    merge_pending(library.catalogue)
    (sent,) = library.deliver(dry_run=True).targets[0].delivered
    assert sent.files == [] and PDF not in sent.preview


def test_a_work_waits_for_a_file_that_failed_in_passing(library):
    library.add(pdf=PDF)
    note_unavailable(library.catalogue, {PDF: "HTTP status 503"}, datetime.now(UTC))
    assert library.waiting() == ["file-unavailable"]
    fetch_file(library)
    assert library.deliver().targets[0].delivered[0].files == ["paper.pdf"]


@pytest.mark.parametrize(("days", "crawls", "goes"), [(6, 3, 0), (8, 0, 1), (0, 4, 1)])
def test_the_wait_for_a_file_ends(catalogue, library, days, crawls, goes):
    library.catalogue = catalogue
    library.add(pdf=PDF)
    note_unavailable(catalogue, {PDF: "timeout"}, datetime.now(UTC) - timedelta(days))
    for _ in range(crawls):
        start_run(catalogue, "uni")
    assert library.deliver().delivered == goes


def test_a_file_cleared_later_follows_its_work_once(catalogue, library):
    library.catalogue = catalogue
    older, work = (
        library.add(TITLES[1], confidence=0.1),
        library.add_with_file(paper={"license": ""}),
    )
    library.deliver()
    shutil.rmtree(library.bag(work))
    library.decide("merge", [older.id, work.id])
    library.decide("clear_rights", older.id)
    (sent,) = library.deliver().targets[0].delivered
    (package,) = library.outbox.iterdir()
    bag, first = bagit.Bag(str(package)), f"harvester-{work.id}"
    assert bag.validate() and "data/paper.pdf" in bag.payload_files()
    assert (package.name, bag.info["Bag-Group-Identifier"]) == (f"{first}-files-1", first)
    assert json.loads((package / "data/metadata.json").read_text())["custom"]["follows"] == first
    assert first in sent.description and library.deliver().delivered == 0


def test_a_late_file_follows_but_not_each_new_copy_of_it(library):
    library.add(pdf=PDF)
    library.deliver()
    fetch_file(library)
    assert library.deliver().targets[0].delivered[0].files == ["paper.pdf"]
    fetch_file(library, b"%PDF-1.4 stamped with another day")
    assert library.deliver().delivered == 0


def test_no_file_follows_a_rejected_work(library):
    work = library.add(pdf=PDF)
    library.deliver()
    library.decide("reject", work.id)
    fetch_file(library)
    assert library.deliver().delivered == 0


def test_a_server_cannot_take_a_late_file_so_the_report_names_it(library, archive):
    work = library.add_with_file(paper={"license": ""})
    library.deliver()
    library.decide("clear_rights", work.id)
    report = library.deliver()
    assert report.delivered == 0 and f"may now be archived: {PDF}" in report.warnings[0]
