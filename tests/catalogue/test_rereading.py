"""After an upgrade, a page that is cut and parsed differently sends nothing out again."""

import gzip
from dataclasses import replace

import pytest
from sqlalchemy import select

from citation_styles import Record
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import get_work
from harvester.catalogue.schema.agreement import outdated_pages
from harvester.catalogue.schema.evidence import SightingKind, pages
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.reparsing import replace_records, stored_lists
from harvester.catalogue.store.sightings import NewSighting, store_records
from harvester.core.captures import Provenance
from tests.release.fixture import FOLDER
from tests.support.deliveries import TITLES, Library
from tests.support.harvests import SITE, all_works, night, record, see_list, work_titled

ENTRIES = [record(title) for title in TITLES]


@pytest.fixture
def library(catalogue, tmp_path):
    return Library(catalogue, tmp_path)


def upgrade(catalogue):
    with catalogue.writing() as connection:
        connection.execute(
            outdated_pages.insert().from_select(["url_key"], select(pages.c.url_key))
        )


def misread(entry):
    """So badly that no rule matches it with the right reading."""
    return replace(entry, title=entry.title.split()[-1], year=1999, raw=f"[7] {entry.raw} PDF")


def test_the_migration_marks_every_page(tmp_path):
    path = tmp_path / "catalogue.db"
    path.write_bytes(gzip.decompress((FOLDER / "0001.db.gz").read_bytes()))
    with Catalogue.open(path) as catalogue, catalogue.reading() as connection:
        marked, known = (
            set(connection.scalars(select(t.c.url_key))) for t in (outdated_pages, pages)
        )
    assert marked == known != set()


@pytest.mark.parametrize("on_night", [0, 1])
def test_works_keep_their_ids_decisions_and_deliveries(library, on_night):
    catalogue = library.catalogue
    old = [misread(entry) for entry in ENTRIES[:4]]
    held = NewSighting(Provenance(f"{SITE}/oai", night(0)), "oai:1", old[3])
    store_records(catalogue, SightingKind.OAI, [held], holding=True)
    see_list(catalogue, "/a", old)
    ids = [work_titled(catalogue, entry.title).id for entry in old]
    library.decide("reject", ids[1])
    library.decide("correct", ids[2], {"volume": "12"})
    assert library.deliver().delivered == 2

    upgrade(catalogue)
    see_list(catalogue, "/a", ENTRIES, on_night)
    works = [get_work(catalogue, id_) for id_ in ids[:3]]
    assert [work.record.title for work in works] == list(TITLES[:3])
    assert (works[1].status, works[2].record.volume) == ("rejected", "12")
    assert [[s.text for s in work.sightings] for work in works] == [[e.raw] for e in ENTRIES[:3]]
    # The holding no longer matches its entry, which waits.
    assert library.waiting() == ["doubtful-match"]
    assert library.deliver().delivered == 1
    assert library.bag(work_titled(catalogue, TITLES[4])).exists()


def test_of_two_entries_that_were_read_as_one_only_the_unsent_goes_out(library):
    see_list(
        library.catalogue, "/a", [replace(ENTRIES[1], raw=ENTRIES[0].raw + " " + ENTRIES[1].raw)]
    )
    (sent,) = all_works(library.catalogue)
    assert library.deliver().delivered == 1
    upgrade(library.catalogue)
    see_list(library.catalogue, "/a", ENTRIES[:2], 1)
    assert work_titled(library.catalogue, TITLES[1]).id == sent.id
    assert library.deliver().delivered == 1


def test_an_entry_that_was_read_as_two_waits_if_either_was_sent(library):
    whole = replace(ENTRIES[0], raw=f"{ENTRIES[0].raw} {TITLES[2]}, Erlenfurt 2021.")
    rest = record(TITLES[2], raw=f"{TITLES[2]}, Erlenfurt 2021.")
    see_list(library.catalogue, "/a", [replace(ENTRIES[0], confidence=0.5), rest])
    assert library.deliver().delivered == 1
    upgrade(library.catalogue)
    see_list(library.catalogue, "/a", [whole], 1)
    assert library.waiting() == ["doubtful-match"]


def test_a_work_outlasts_a_reading_without_a_title_and_waits(library):
    see_list(library.catalogue, "/a", ENTRIES[:1])
    see_list(library.catalogue, "/a", [Record(raw=ENTRIES[0].raw)], 1)
    assert [work.record.title for work in all_works(library.catalogue)] == [TITLES[0]]
    assert library.waiting() == ["low-confidence"]


@pytest.mark.parametrize("reading", [None, Record(raw="?")])
def test_a_sent_work_outlasts_a_reparse_that_finds_none(library, reading):
    catalogue = library.catalogue
    see_list(catalogue, "/a", [misread(ENTRIES[0])])
    (sent,) = all_works(catalogue)
    assert library.deliver().delivered == 1
    upgrade(catalogue)
    replace_records(catalogue, next(stored_lists(catalogue)), [reading])
    merge_pending(catalogue)
    assert get_work(catalogue, sent.id).record.title == sent.record.title
    see_list(catalogue, "/a", ENTRIES[:1], 1)
    assert work_titled(catalogue, TITLES[0]).id == sent.id
    assert library.deliver().delivered == 0


def test_a_page_that_was_down_at_the_upgrade_sends_nothing_again(library):
    see_list(library.catalogue, "/a", [misread(ENTRIES[0])])
    assert library.deliver().delivered == 1
    upgrade(library.catalogue)
    see_list(library.catalogue, "/a", [], 1)
    see_list(library.catalogue, "/a", ENTRIES[:1], 2)
    assert (library.deliver().delivered, len(all_works(library.catalogue))) == (0, 1)


@pytest.mark.parametrize("is_corrected", [True, False])
def test_of_two_entries_that_were_read_as_one_the_sent_one_inherits(library, is_corrected):
    catalogue, both = library.catalogue, f"{ENTRIES[0].raw} {ENTRIES[1].raw}"
    first, second = (replace(entry, raw=both) for entry in ENTRIES[:2])
    see_list(catalogue, "/a", [first if is_corrected else second])
    (sent,) = all_works(catalogue)
    if is_corrected:
        library.decide("correct", sent.id, {"title": TITLES[1]})
    assert library.deliver().delivered == 1
    upgrade(catalogue)
    replace_records(catalogue, next(stored_lists(catalogue)), [first])
    merge_pending(catalogue)
    see_list(catalogue, "/a", ENTRIES[:2], 1)
    assert [one.text for one in get_work(catalogue, sent.id).sightings] == [ENTRIES[1].raw]
    assert library.deliver().delivered == 1


def test_an_entry_whose_title_was_edited_meanwhile_waits(library):
    see_list(library.catalogue, "/a", [replace(ENTRIES[2], year=1999)])
    assert library.deliver().delivered == 1
    upgrade(library.catalogue)
    see_list(library.catalogue, "/a", [record(TITLES[2].replace("Frühen", "Späten"))], 1)
    assert library.waiting() == ["doubtful-match"]


def test_what_is_left_of_a_sent_entry_waits(library):
    series = "Schriften des Vereins für Deichkunde"
    see_list(library.catalogue, "/a", [replace(ENTRIES[0], raw=f"{series} 4 {ENTRIES[0].raw}")])
    assert library.deliver().delivered == 1
    upgrade(library.catalogue)
    rest = record(series, raw=f"{series} 4 Salzwiesen Jutta Brühlmann 2021 Zum Verlag")
    see_list(library.catalogue, "/a", [rest], 1)
    assert library.waiting() == ["doubtful-match"]


def test_a_new_entry_by_the_same_authors_succeeds_nothing(library):
    place = ". In: Proceedings of the Third Workshop on Tidal Flats and Marshes, Erlenfurt, Germany"
    first, second = (replace(e, raw=f"{e.raw}{place * 3}") for e in (ENTRIES[0], ENTRIES[4]))
    see_list(library.catalogue, "/a", [first])
    library.deliver()
    upgrade(library.catalogue)
    see_list(library.catalogue, "/a", [second], 1)
    assert library.deliver().delivered == 1
