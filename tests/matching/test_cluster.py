import random
import subprocess
import sys
from collections import Counter
from math import comb

import pytest

from benchmarks.synthetic_records import sightings, works
from citation_styles.record import Record
from harvester.catalogue.matching import MAX_BLOCK, blocking_keys, cluster

JOURNAL = {"container": "Journal of Coastal Morphology", "volume": "12", "pages": "101-118"}
CONFERENCE = {"container": "Proceedings of the Workshop on Estuary Dynamics", "year": 2009}


def pairs(links):
    return {(link.first, link.second): link.verdict.reason for link in links}


def test_nothing_gives_nothing():
    assert cluster([]).groups == []


def test_empty_records_are_not_each_others_duplicates():
    assert cluster([Record(), Record()]).groups == [[0], [1]]


def test_a_record_that_fits_two_works_equally_joins_neither(paper):
    result = cluster([paper(**JOURNAL), paper(**CONFERENCE), paper(year=None), paper(year=None)])
    assert result.groups == [[0], [1], [2, 3]]
    assert pairs(result.doubtful) == {(0, 2): "ambiguous", (1, 2): "ambiguous"}
    assert pairs(result.versions) == {(0, 1): "other-kind"}


def test_vague_records_join_the_better_fit_and_do_not_chain(paper):
    vague = [paper(year=2010), paper("Müller, J.", year=2011), paper(year=2011)]
    groups = cluster([paper(**JOURNAL), paper(**CONFERENCE), *vague]).groups
    assert {0, 3, 4} <= set(groups[0])
    assert 1 not in groups[0]


def test_a_main_title_does_not_chain_its_subtitles(paper):
    main = "Tidal creeks of the northern marshes"
    records = [paper(title=main, **JOURNAL)] * 3 + [
        paper(title=f"{main}: sediments", **JOURNAL),
        paper(title=f"{main}: wading birds"),
    ]
    assert cluster(records).groups == [[0, 1, 2, 3], [4]]


def test_a_near_fit_takes_in_a_stray_but_does_not_join_two_groups(paper):
    first = [paper(), paper("Müller, J.")]
    second = [paper(year=2012), paper("Mueller, J.", year=2012)]
    assert cluster(first + second[:1]).groups == [[0, 1, 2]]
    result = cluster(first + second)
    assert result.groups == [[0, 1], [2, 3]]
    assert pairs(result.doubtful) == {(0, 1): "near-description"}


def test_identical_editorials_wait_for_a_person(paper):
    result = cluster([paper(title="Editorial")] * 2)
    assert pairs(result.doubtful) == {(0, 1): "generic-title"}


def test_a_merge_by_a_person_holds_and_draws_in_either_spelling(paper):
    other = {"title": "Wading birds at dusk", "year": 1999}
    records = [paper(), paper(**other), paper(**other), paper("Mueller, J.")]
    assert cluster(records, together=[[0, 1]]).groups == [[0, 1, 2, 3]]


def test_overlapping_merges_become_one(paper):
    records = [paper(title=title) for title in ("Dunes", "Birds", "Dikes", "Clay")]
    assert cluster(records, together=[[0, 1], [3, 2], [1, 2]]).groups == [[0, 1, 2, 3]]


def test_a_split_by_a_person_holds_and_is_not_asked_again(paper):
    result = cluster([paper(doi="10.5555/a"), paper(doi="10.5555/a")], apart=[(0, 1)])
    assert (result.groups, result.doubtful) == ([[0], [1]], [])


def test_a_third_record_does_not_undo_a_split(paper):
    records = [paper(**JOURNAL), paper(), paper("Müller, J.", **JOURNAL)]
    assert cluster(records, apart=[(0, 1)]).groups == [[0, 2], [1]]
    assert cluster([paper()] * 3, apart=[(0, 1)]).groups == [[0], [1], [2]]


def test_a_merge_outranks_a_contradicting_split(paper):
    assert cluster([paper(), paper()], together=[[0, 1]], apart=[(0, 1)]).groups == [[0, 1]]


@pytest.fixture(scope="module")
def harvest():
    return tuple(zip(*sightings(1200, seed=7), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_the_records_does_not_matter(harvest, seed):
    _, records = harvest
    order = random.Random(seed).sample(range(len(records)), len(records))
    shuffled = cluster([records[index] for index in order]).groups
    assert sorted(sorted(order[i] for i in group) for group in shuffled) == cluster(records).groups


def test_an_invented_harvest_is_merged_accurately(harvest):
    truth, records = harvest
    groups = cluster(records).groups
    right = sum(comb(n, 2) for g in groups for n in Counter(truth[i] for i in g).values())
    assert right / sum(comb(len(group), 2) for group in groups) > 0.99
    assert right / sum(comb(size, 2) for size in Counter(truth).values()) > 0.96


def test_the_generator_repeats_itself(harvest):
    assert [record for _, record in sightings(50, seed=7)] == list(harvest[1][:50])
    assert all(work.abstract and work.keywords for work in works(50))


def test_duplicates_are_found_inside_an_oversized_block(paper):
    def report(number, **changes):
        return paper(title=f"Tidal creek survey {number} of the northern salt marshes", **changes)

    count = 2 * MAX_BLOCK
    records = [report(n) for n in range(count)] + [report(n, year=None) for n in range(count)]
    assert cluster(records).groups == [[n, n + count] for n in range(count)]


def test_keys_are_the_same_in_every_process_and_need_no_database():
    program = (
        "import sys; from citation_styles.record import Record;"
        "from harvester.catalogue.matching import blocking_keys;"
        "print(sorted(blocking_keys(Record(title='Wading birds of the marsh at dusk'))));"
        "assert 'sqlalchemy' not in sys.modules"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.strip() == str(
        sorted(blocking_keys(Record(title="Wading birds of the marsh at dusk")))
    )
