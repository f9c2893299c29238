from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from sqlalchemy import event

from benchmarks.synthetic_records import sightings
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import work_ids
from harvester.catalogue.review.decisions import deciding
from harvester.catalogue.store.database import Catalogue, CatalogueError
from tests.support.harvests import all_works, record, see_list

PLACES = ["Borkum", "Helgoland", "Amrum", "Usedom", "Fehmarn"]
RECORDS = [
    record(f"{place}: Dünen", f"Anke {place}er", 2001 + 4 * n) for n, place in enumerate(PLACES)
]


def test_several_writers_double_no_work(catalogue_location):
    def harvest(number):
        with Catalogue.open(catalogue_location, create=True) as catalogue:
            for page, entry in enumerate(RECORDS):
                see_list(catalogue, f"/{number}/{page}", [entry])

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(harvest, range(4)))
    with Catalogue.open(catalogue_location) as catalogue:
        assert [len(work.sightings) for work in all_works(catalogue)] == [4] * len(RECORDS)


def test_a_writer_that_never_pauses_lets_another_in(catalogue_location):
    turns, has_begun, is_served = [], Event(), Event()

    def harvest(catalogue):
        while not is_served.is_set():
            with catalogue.writing():
                turns.append("harvest")
                has_begun.set()
                is_served.wait(0.2)

    with Catalogue.open(catalogue_location, create=True) as catalogue, ThreadPoolExecutor() as pool:
        pool.submit(harvest, catalogue)
        has_begun.wait()
        before = len(turns)
        with catalogue.writing():
            is_served.set()
            passed = len(turns) - before
    assert passed <= 1


def test_merging_commits_more_often_while_somebody_is_deciding(catalogue):
    def commits_for(path):
        entries = [entry for _, entry in sightings(250, seed=len(path))]
        see_list(catalogue, path, entries, merge=False)
        commits.clear()
        merge_pending(catalogue)
        return len(commits)

    commits = []
    event.listen(catalogue.engine, "commit", commits.append)
    alone = commits_for("/Borkum")
    with deciding(catalogue, "librarian") as action:
        action.approve(work_ids(catalogue)[0])
    assert commits_for("/Amrum") >= alone + 2


def test_a_second_harvest_on_sqlite_is_told_why_it_cannot_run(tmp_path):
    with (
        Catalogue.open(tmp_path / "c.db", create=True) as first,
        Catalogue.open(tmp_path / "c.db") as second,
    ):
        with first.harvest_lock(), pytest.raises(CatalogueError, match="another harvest"):
            second.harvest_lock().__enter__()
        with second.harvest_lock():
            see_list(second, "/a", RECORDS)
        assert len(all_works(first)) == len(RECORDS)
