import gzip
import shutil

import bagit
import pytest

from extractor.pages.hit import Hit
from harvester.catalogue.erasure.sightings import erase, find_traces
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store import ledger
from harvester.catalogue.store.exclusions import ExclusionKind, Exclusions, add_exclusion
from harvester.catalogue.store.sightings import (
    NewSighting,
    store_list,
    store_records,
    withdraw_records,
)
from harvester.core.captures import Provenance
from harvester.privacy.packages import erase_deliveries
from harvester.sources.archives.writer import Exchange, WarcWriter
from tests.support.deliveries import TITLES
from tests.support.harvests import SITE, night, record, see_list, work_titled

ENTRIES = [record(TITLES[0]), record(TITLES[1], authors="Ole Wendtland")]


@pytest.fixture
def works(library):
    """Two works from one recorded page."""
    url, body = f"{SITE}/all", "".join(f"<p>{entry.raw}" for entry in ENTRIES).encode()
    with WarcWriter(library.folder / "warcs", info={}) as writer:
        pointer = writer.write(Exchange(url, night(0), 200, [("Content-Type", "text/html")], body))
    hits = [(Hit(text=entry.raw), entry) for entry in ENTRIES]
    store_list(library.catalogue, Provenance(url, night(0), pointer), "", hits)
    merge_pending(library.catalogue)
    return [work_titled(library.catalogue, entry.title) for entry in ENTRIES]


def forget(library, kind, value, dry_run=False):
    catalogue, target = library.catalogue, Exclusions([(kind, value)])
    traces = find_traces(catalogue, target)
    if not dry_run:
        add_exclusion(catalogue, ExclusionKind(kind), value)
        erase(catalogue, target, traces)
    return erase_deliveries(catalogue, library.config, target, traces, dry_run)


def all_we_keep(library):
    files = [path for path in library.outbox.rglob("*") if path.is_file()]
    data = [gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files]
    return b"".join(data).decode() + repr(ledger.entries_by_work(library.catalogue))


def test_a_person_leaves_the_outbox_even_as_another_works_evidence(library, works):
    staying, going = works
    library.deliver()
    planned = forget(library, "person", "Ole Wendtland", dry_run=True)
    assert "Wendtland" in all_we_keep(library)
    assert forget(library, "person", "Ole Wendtland") == planned
    assert planned.removed == [str(library.bag(going))]
    assert planned.rewritten == [str(library.bag(staying))]
    assert "Wendtland" not in all_we_keep(library) and TITLES[1] not in all_we_keep(library)
    assert list(library.outbox.iterdir()) == [library.bag(staying)]
    bagit.Bag(str(library.bag(staying))).validate()
    report = library.deliver()
    assert (report.delivered, report.warnings) == (0, [])


def test_no_later_bag_carries_a_page_that_names_the_person(library, works):
    forget(library, "person", "Ole Wendtland")
    assert library.deliver().delivered == 1
    assert "Wendtland" not in all_we_keep(library)


def test_what_has_left_is_named_and_never_sent_again(library, works, opus):
    see_list(library.catalogue, "/own", ENTRIES[:1])
    library.settings["targets"].append({"type": "bagit"})
    library.deliver()
    shutil.rmtree(library.outbox)
    result = forget(library, "url", f"{SITE}/all")
    assert sorted(place.partition(":")[0] for place in result.out_of_reach) == [
        *["bagit"] * 2,
        *["opus"] * 2,
    ]
    assert f"{SITE}/all" not in all_we_keep(library)
    see_list(library.catalogue, "/elsewhere", ENTRIES[1:])
    assert library.waiting() == ["resembles-delivered"]
    assert library.deliver().delivered == 0


def test_saf_items_are_removed_or_rewritten(library, works):
    see_list(library.catalogue, "/own", ENTRIES[:1])
    library.settings["targets"] = [{"type": "dspace-saf", "folder": library.outbox}]
    library.deliver()
    result = forget(library, "url", f"{SITE}/all")
    assert (len(result.removed), len(result.rewritten), result.out_of_reach) == (1, 1, [])
    assert f"{SITE}/all" not in all_we_keep(library) and f"{SITE}/own" in all_we_keep(library)


def test_the_package_of_a_work_withdrawn_earlier_goes_too(library):
    imported = NewSighting(Provenance("old.bib", night(0)), "key", ENTRIES[1])
    store_records(library.catalogue, SightingKind.IMPORT, [imported])
    merge_pending(library.catalogue)
    library.decide("approve", work_titled(library.catalogue, TITLES[1]).id)
    library.deliver()
    withdraw_records(library.catalogue, "old.bib", ["key"])
    merge_pending(library.catalogue)
    assert "withdrawn" in library.deliver().warnings[0]
    assert len(forget(library, "person", "Ole Wendtland").removed) == 1
    assert "Wendtland" not in all_we_keep(library)


def test_an_erasure_killed_before_the_outbox_is_completed_by_the_next(library, works):
    library.deliver()
    target = Exclusions([("person", "Ole Wendtland")])
    erase(library.catalogue, target, find_traces(library.catalogue, target))
    forget(library, "person", "Ole Wendtland")
    assert "Wendtland" not in all_we_keep(library)
