"""What many lists agree on, and that the order in which they were met does not matter."""

import random
from dataclasses import replace

import pytest

from benchmarks.synthetic_records import sightings
from harvester.catalogue import merging
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import iter_works
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store.database import Catalogue
from tests.support.deliveries import TITLES
from tests.support.harvests import all_works, record, see_list, work_titled

NAME = "Conference on Tidal Flats and Marshes"
PAGES = {
    "/a": [record(TITLES[0], container="WATT 2021")],
    "/b": [record(TITLES[1], container=f"{NAME} (WATT)", type="paper-conference")],
    "/c": [record(TITLES[2], container=f"Proc. 3rd {NAME} (WATT'21)", type="paper-conference")],
    "/d": [record(TITLES[3], container=NAME, type="paper-conference")],
    "/e": [record(TITLES[3], container="WATT")],
    # The name of a journal, within that of the conference.
    "/f": [record(TITLES[4], container="Tidal Flats and Marshes")],
}


@pytest.mark.parametrize("step", [1, -1])
def test_other_lists_settle_a_venues_type_and_acronym(catalogue, step):
    for path in list(PAGES)[::step]:
        see_list(catalogue, path, PAGES[path])
    types = [work_titled(catalogue, title).record.type for title in TITLES]
    assert types == ["paper-conference"] * 4 + ["article-journal"]
    assert work_titled(catalogue, TITLES[0]).record.container == "WATT 2021"
    assert not any(work.relatives or work.record.custom for work in all_works(catalogue))


def test_one_list_settles_nothing_and_an_issue_number_outranks_all(catalogue):
    see_list(catalogue, "/a", PAGES["/a"] + PAGES["/b"] + PAGES["/c"])
    assert work_titled(catalogue, TITLES[0]).record.type == "article-journal"
    see_list(catalogue, "/b", [*PAGES["/b"], record(TITLES[4], container="WATT", issue="2")])
    assert work_titled(catalogue, TITLES[4]).record.type == "article-journal"


def test_a_page_votes_until_its_last_mention_of_the_venue_is_read_otherwise(catalogue):
    def see_b(*containers):
        entries = [
            record(title, container=container, type="paper-conference", raw=title)
            for title, container in zip(TITLES[3:], containers, strict=True)
        ]
        see_list(catalogue, "/b", entries)
        return work_titled(catalogue, TITLES[0]).record.type

    see_list(catalogue, "/a", PAGES["/a"])
    see_list(catalogue, "/c", PAGES["/c"])
    venue, other = f"{NAME} (WATT)", "Workshop on Dikes"
    assert see_b(venue, venue) == see_b(venue, other) == "paper-conference"
    assert see_b(other, other) == "article-journal"
    assert see_b(other, venue) == "paper-conference"


def test_proceedings_are_not_taken_for_the_journal_of_their_name(catalogue):
    for number, title in enumerate(TITLES[:2]):
        see_list(catalogue, f"/{number}", [record(title, container="Wattenmeer", issue="2")])
    entry = record(TITLES[2], container="Wattenmeer 2021 Proceedings", type="paper-conference")
    see_list(catalogue, "/c", [entry])
    assert work_titled(catalogue, TITLES[2]).record.type == "paper-conference"


def test_a_venue_that_calls_itself_a_report_is_one(catalogue):
    see_list(catalogue, "/a", [record(TITLES[0], container="Erlenfurt Technical Report")])
    assert work_titled(catalogue, TITLES[0]).record.type == "report"


def outcome(path, pages, merge_each):
    with Catalogue.open(path, create=True) as catalogue:
        for page, entries in pages:
            see_list(catalogue, page, entries, merge=merge_each)
        merge_pending(catalogue)
        statuses = [status for status in WorkStatus if status is not WorkStatus.RETIRED]
        works = list(iter_works(catalogue, Selection(statuses=statuses)))
    keys = {work.id: frozenset(s.key for s in work.sightings) for work in works}
    return {
        keys[work.id]: (
            replace(work.record, id="", confidence=0),
            {(keys[other.work_id], other.relation) for other in work.relatives},
        )
        for work in works
    }


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_pages_and_the_size_of_batches_do_not_matter(tmp_path, seed, monkeypatch):
    chance = random.Random(seed)
    entries = [entry for _, entry in sightings(80, seed=seed)]
    # A vague entry, and two works that it fits equally.
    entries += [
        record(TITLES[0], year=None, container=""),
        record(TITLES[0], container="Journal of Marshes"),
        record(TITLES[0], container="Workshop on Dikes", year=2019),
    ]
    entries = [replace(entry, raw=f"{n} {entry.title}") for n, entry in enumerate(entries)]
    pages = [(f"/{n}", entries[n::7]) for n in range(7)]
    at_once = outcome(tmp_path / "all.db", pages, merge_each=False)
    for attempt in range(2):
        chance.shuffle(pages)
        assert outcome(tmp_path / f"{attempt}.db", pages, merge_each=True) == at_once
    monkeypatch.setattr(merging, "_BATCH_SIZE", 5)
    assert outcome(tmp_path / "small.db", pages, merge_each=False) == at_once
