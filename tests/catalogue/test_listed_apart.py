"""What one list has as two entries is not taken for a typing error."""

from dataclasses import replace

import pytest

from harvester.catalogue.schema.works import work_pairs
from tests.support.harvests import all_works, record, see_list, work_titled

WORD = record("Synthesis of new pyrazole complexes of rhodium")
TWIN = record("Synthesis of new pyrazolo complexes of rhodium")


def reasons(catalogue):
    with catalogue.reading() as connection:
        return [(pair.relation, pair.reason) for pair in connection.execute(work_pairs.select())]


@pytest.mark.parametrize("other", [TWIN, record(WORD.title, year=2020)])
def test_near_twins_in_one_list_wait_for_a_person(catalogue, other):
    see_list(catalogue, "/a", [WORD, other])
    assert len(all_works(catalogue)) == 2
    assert reasons(catalogue) == [("doubtful", "listed-apart")]


@pytest.mark.parametrize(
    ("year", "expected"), [(2019, []), (2020, [("doubtful", "similar-title")])]
)
def test_like_titles_of_two_years_in_one_list_are_two_works(catalogue, year, expected):
    title = "Sleep and memory of {} on the East Frisian islands"
    entries = [
        record(title.format("children"), year=year),
        record(title.format("adults"), year=2020),
    ]
    see_list(catalogue, "/a", entries)
    assert (len(all_works(catalogue)), reasons(catalogue)) == (2, expected)


def test_on_two_pages_they_are_one_work(catalogue):
    see_list(catalogue, "/a", [WORD])
    see_list(catalogue, "/b", [TWIN])
    assert len(all_works(catalogue)) == 1


def test_an_entry_that_replaces_the_other_corrects_it(catalogue):
    see_list(catalogue, "/a", [TWIN])
    see_list(catalogue, "/a", [WORD], on_night=1)
    assert [work.record.title for work in all_works(catalogue)] == [WORD.title]


def test_they_stay_apart_when_one_comes_later_and_when_one_leaves(catalogue):
    for on_night, entries in enumerate([[WORD], [WORD, TWIN], [TWIN], []]):
        see_list(catalogue, "/a", entries, on_night)
    assert len(all_works(catalogue)) == 2


@pytest.mark.parametrize("merge_each", [True, False])
def test_another_page_adds_to_the_right_one(catalogue, merge_each):
    see_list(catalogue, "/a", [WORD, TWIN], merge=merge_each)
    see_list(catalogue, "/b", [replace(TWIN, volume="7")])
    assert len(work_titled(catalogue, WORD.title).sightings) == 1
    assert len(work_titled(catalogue, TWIN.title).sightings) == 2


@pytest.mark.parametrize("shared", [{"pages": "11-29"}, {"doi": "10.5555/rh.1"}])
def test_the_same_pages_or_identifier_make_it_a_repeat(catalogue, shared):
    see_list(catalogue, "/a", [replace(WORD, **shared), replace(TWIN, **shared)])
    assert len(all_works(catalogue)) == 1
