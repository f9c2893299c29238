"""What one list has as two entries is not taken for a typing error."""

from dataclasses import replace

import pytest

from harvester.catalogue.schema.works import work_pairs
from tests.support.harvests import all_works, record, see_list, work_titled

ALKENE = record("Synthesis of new alkene complexes of rhodium")
ALKYNE = record("Synthesis of new alkyne complexes of rhodium")


def reasons(catalogue):
    with catalogue.reading() as connection:
        return [(pair.relation, pair.reason) for pair in connection.execute(work_pairs.select())]


@pytest.mark.parametrize("other", [ALKYNE, record(ALKENE.title, year=2020)])
def test_near_twins_in_one_list_wait_for_a_person(catalogue, other):
    see_list(catalogue, "/a", [ALKENE, other])
    assert len(all_works(catalogue)) == 2
    assert reasons(catalogue) == [("doubtful", "listed-apart")]


def test_on_two_pages_they_are_one_work(catalogue):
    see_list(catalogue, "/a", [ALKENE])
    see_list(catalogue, "/b", [ALKYNE])
    assert len(all_works(catalogue)) == 1


def test_an_entry_that_replaces_the_other_corrects_it(catalogue):
    see_list(catalogue, "/a", [ALKYNE])
    see_list(catalogue, "/a", [ALKENE], on_night=1)
    assert [work.record.title for work in all_works(catalogue)] == [ALKENE.title]


def test_they_stay_apart_when_one_comes_later_and_when_one_leaves(catalogue):
    for on_night, entries in enumerate([[ALKENE], [ALKENE, ALKYNE], [ALKYNE], []]):
        see_list(catalogue, "/a", entries, on_night)
    assert len(all_works(catalogue)) == 2


@pytest.mark.parametrize("merge_each", [True, False])
def test_another_page_adds_to_the_right_one(catalogue, merge_each):
    see_list(catalogue, "/a", [ALKENE, ALKYNE], merge=merge_each)
    see_list(catalogue, "/b", [replace(ALKYNE, volume="7")])
    assert len(work_titled(catalogue, ALKENE.title).sightings) == 1
    assert len(work_titled(catalogue, ALKYNE.title).sightings) == 2


@pytest.mark.parametrize("shared", [{"pages": "11-29"}, {"doi": "10.5555/rh.1"}])
def test_the_same_pages_or_identifier_make_it_a_repeat(catalogue, shared):
    see_list(catalogue, "/a", [replace(ALKENE, **shared), replace(ALKYNE, **shared)])
    assert len(all_works(catalogue)) == 1
