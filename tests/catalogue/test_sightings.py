import itertools
from dataclasses import replace
from datetime import UTC, datetime

from citation_styles import Record
from extractor.pages.hit import Hit
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import count_new_works, unstructured_sightings
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sightings import (
    NewList,
    NewSighting,
    mark_gone,
    mark_unchanged,
    store_lists,
    store_records,
    withdraw_records,
)
from harvester.core.captures import Provenance
from tests.support.harvests import SITE, all_works, night, record, see_list, work_titled

DIKES = record("Deichbau und Sturmfluten an der Unterelbe")
MARSH = record("Salt marsh growth under rising seas", year=2019)


def test_one_work_from_two_pages_leads_back_to_both(catalogue):
    see_list(catalogue, "/a", [DIKES, MARSH])
    see_list(catalogue, "/b", [replace(DIKES, raw="Brühlmann, J. (2021) Deichbau", volume="7")])
    work = work_titled(catalogue, DIKES.title)
    assert len(all_works(catalogue)) == 2
    assert [s.provenance.url for s in work.sightings] == [f"{SITE}/a", f"{SITE}/b"]
    assert work.sightings[0].text == DIKES.raw
    assert work.sightings[0].provenance.warc.path == "a.warc.gz"
    assert work.record.volume == "7"
    assert work.origins["volume"] == f"sighting:{work.sightings[1].key}"


def test_seeing_a_list_again_changes_only_when_it_was_last_seen(catalogue):
    see_list(catalogue, "/a", [DIKES])
    (before,) = all_works(catalogue)
    see_list(catalogue, "/a", [DIKES], on_night=1)
    mark_unchanged(catalogue, [f"{SITE}/a"], night(2))
    (after,) = all_works(catalogue)
    assert (after.id, after.revision, after.changed) == (before.id, 1, before.changed)
    (sighting,) = after.sightings
    assert (sighting.first_seen, sighting.provenance.time) == (night(0), night(2))


def test_a_vanished_entry_is_marked_and_may_return(catalogue):
    see_list(catalogue, "/a", [DIKES, MARSH])
    assert see_list(catalogue, "/a", [DIKES], on_night=1) == 1
    assert [work.gone for work in all_works(catalogue)] == [False, True]
    see_list(catalogue, "/a", [DIKES, MARSH], on_night=2)
    assert [work.gone for work in all_works(catalogue)] == [False, False]
    assert mark_gone(catalogue, f"{SITE}/a", night(3)) == 2
    merge_pending(catalogue)
    assert [work.gone for work in all_works(catalogue)] == [True, True]


def test_the_order_of_captures_does_not_matter(tmp_path):
    captures = [
        ("/a", [DIKES, MARSH], 0),
        ("/a", [DIKES], 1),
        ("/b", [MARSH], 2),
        ("/a", [DIKES], 3),
    ]
    outcomes = []
    for number, order in enumerate(itertools.permutations(captures)):
        with Catalogue.open(tmp_path / f"{number}.db", create=True) as catalogue:
            for path, records, on_night in order:
                see_list(catalogue, path, records, on_night, merge=False)
            merge_pending(catalogue)
            outcomes.append([(w.id, w.record, w.sightings) for w in all_works(catalogue)])
    assert all(outcome == outcomes[0] for outcome in outcomes)


def test_an_unstructured_hit_is_a_sighting_and_no_work(catalogue):
    see_list(catalogue, "/a", [Record(raw="Brühlmann 2020, siehe Jahrbuch"), DIKES])
    assert len(all_works(catalogue)) == 1
    assert [s.text for s in unstructured_sightings(catalogue)] == ["Brühlmann 2020, siehe Jahrbuch"]


def test_a_holding_counts_until_the_archive_withdraws_it(catalogue):
    repository = "https://archive.example.edu/oai"
    holdings = [
        NewSighting(Provenance(repository, night(0)), f"oai:archive:{number}", entry)
        for number, entry in enumerate([DIKES, MARSH])
    ]
    see_list(catalogue, "/a", [DIKES])
    assert store_records(catalogue, SightingKind.OAI, holdings, holding=True) == 2
    merge_pending(catalogue)
    assert [work.held for work in all_works(catalogue)] == [True, True]
    withdraw_records(catalogue, repository, ["oai:archive:0", "oai:archive:1"])
    merge_pending(catalogue)
    assert [(work.record.title, work.held) for work in all_works(catalogue)] == [
        (DIKES.title, False)
    ]


def test_text_that_databases_refuse_is_stored(catalogue):
    see_list(
        catalogue, "/a", [record("Null\x00 und halbes Paar \ud83d im Titel'; DROP TABLE works")]
    )
    (work,) = all_works(catalogue)
    assert work.record.title.endswith("im Titel'; DROP TABLE works")


def test_another_harvesters_works_are_not_counted_as_new(catalogue):
    see_list(catalogue, "/old", [record("Sieltore im Wandel der Zeit")])
    started = datetime.now(UTC)
    see_list(catalogue, "/a", [record("Mikroplastik in Miesmuscheln")])
    see_list(catalogue, "https://other.example.org/", [record("Acoustic tracking of porpoises")])
    assert count_new_works(catalogue, started, ["uni.example.edu"]) == 1


def test_lists_that_share_a_commit_are_stored_as_if_one_by_one(catalogue):
    def listing(path, on_night, *records):
        entries = [(Hit(text=entry.raw), entry) for entry in records]
        return NewList(Provenance(SITE + path, night(on_night)), "Publikationen", entries)

    lists = [listing("/a", 0, DIKES, MARSH), listing("/b", 0), listing("/a", 1, DIKES)]
    assert store_lists(catalogue, lists) == [0, 0, 1]
    merge_pending(catalogue)
    assert [s.gone for s in work_titled(catalogue, MARSH.title).sightings] == [True]
    assert [s.gone for s in work_titled(catalogue, DIKES.title).sightings] == [False]
