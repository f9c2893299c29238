from itertools import permutations

import pytest

from benchmarks.synthetic_records import sightings
from citation_styles.record import Name
from harvester.catalogue.matching import cluster, merge_records

TITLE = "Sediment transport in tidal creeks"


def merged(*records, weights=None):
    return merge_records(records, weights)[0]


def test_each_field_names_the_record_that_gave_it(paper):
    record, origins = merge_records(
        [paper(year=None, pages="3-9"), paper("", title="", doi="10.5555/A")]
    )
    assert (record.year, record.pages, record.doi) == (2011, "3-9", "10.5555/a")
    assert origins == {"title": 0, "authors": 0, "pages": 0, "year": 1, "doi": 1}


def test_a_trusted_source_outweighs_any_number_of_copies(paper):
    assert merged(paper(year=2012), *[paper()] * 20, weights=[4] + [1] * 20).year == 2012


def test_agreement_decides_among_equals(paper):
    assert merged(paper(year=2101), paper(), paper()).year == 2011


def test_a_surer_field_wins(paper):
    unsure = paper(volume="7", confidence=0.9, field_confidence={"volume": 0.3})
    sure = paper(volume="12", confidence=0.5, field_confidence={"volume": 0.8})
    record = merged(unsure, sure)
    assert (record.volume, record.field_confidence) == ("12", {"volume": 0.8})


@pytest.mark.parametrize(
    ("field", "poorer", "better"),
    [
        ("title", "Sediment transport in tid", TITLE),
        ("title", "Sediment transport…", TITLE),
        ("title", TITLE, f"{TITLE}: a field study"),
        ("title", TITLE.upper(), TITLE),
        ("title", "Ueber Priele", "Über Priele"),
        ("title", "Dunes &amp; dikes", "Dunes & dikes"),
        ("authors", "Müller, J.; Okonedo, A.", "Müller, Jörg; Okonedo, Ada"),
        ("authors", "Mueller, Joerg", "Müller, Jörg"),
        ("authors", "Müller, J.", "Müller, J.; Okonedo, A."),
        ("container", "J. Coast. Morphol.", "Journal of Coastal Morphology"),
        ("pages", "101", "101-118"),
    ],
)
def test_a_complete_value_beats_a_majority_of_incomplete_ones(paper, field, poorer, better):
    poor, good = paper(**{field: poorer}), paper(**{field: better})
    assert getattr(merged(poor, good, poor), field) == getattr(good, field)


def test_debris_does_not_complete_a_title(paper):
    assert merged(paper(title=f"{TITLE}. Marsh Days"), *[paper(title=TITLE)] * 2).title == TITLE


@pytest.mark.parametrize(
    "title", [f"{TITLE} by Jörg Müller and Ada Okonedo", f"J. Müller: {TITLE}"]
)
def test_a_pages_byline_does_not_outvote_the_lists_title(paper, title):
    listed = paper("Müller, J.; Okonedo, A.", title=TITLE)
    assert len(cluster([listed, paper("Müller, J.", title=title)]).groups) == 1
    assert merged(paper("Müller, J.", title=title), listed, weights=[3, 1]).title == TITLE


@pytest.mark.parametrize(
    ("lists", "fullest"),
    [
        (["Müller, Jörg; Okonedo, A.", "Müller, J.; Okonedo, Ada"], "Müller, Jörg; Okonedo, Ada"),
        (["Müller, J.; Okonedo, A.; Uhl, K.", "Okonedo, Ada"], "Müller, J.; Okonedo, Ada; Uhl, K."),
        (["Uhl, K.; Uhl, K.-H.; Xu, L.", "Uhl, Karl"], "Uhl, K.; Uhl, K.-H.; Xu, L."),
        (["Uhl, K.; Xu, L.", "Uhl, Karl", "Uhl, Kurt"], "Uhl, K.; Xu, L."),
    ],
)
def test_the_fullest_spelling_of_a_name_completes_the_others(paper, lists, fullest):
    assert merged(*map(paper, lists)).authors == paper(fullest).authors


def test_a_printed_field_beats_an_inferred_one_which_stays_marked(paper):
    inferred = paper("Lindqvist, Per", inferred=["authors", "year"])
    record = merged(inferred, paper("Okonedo, A.", year=None), weights=[9, 1])
    assert (record.authors, record.inferred) == ([Name("Okonedo", "A.")], ["year"])


def test_publication_ends_the_announcement(paper):
    announced = paper(year=2010, status="to appear")
    record = merged(announced, announced, paper(volume="12", pages="3-9"))
    assert (record.year, record.status) == (2011, "")


def test_a_date_is_not_pieced_together(paper):
    record = merged(paper(), paper(year=2010, month=12, day=24), weights=[3, 1])
    assert (record.year, record.month, record.day) == (2011, None, None)


def test_pages_are_not_moved_to_another_venue(paper):
    journal = paper(type="article-journal", container="Estuary Letters", volume="12")
    workshop = paper(type="paper-conference", container="Marsh Days", pages="3-9")
    record = merged(journal, workshop, weights=[3, 1])
    assert (record.type, record.container, record.pages) == (
        "article-journal",
        "Estuary Letters",
        "",
    )


def test_a_licence_is_not_moved_to_another_file(paper):
    licensed = paper(pdf="https://example.edu/b.pdf", license="CC-BY-4.0")
    assert merged(paper(pdf="https://example.edu/a.pdf"), licensed, weights=[3, 1]).license == ""


def test_the_confidence_is_that_of_the_records_that_gave_the_fields(paper):
    one, other = paper(confidence=0.6, raw="a"), paper(confidence=0.7, raw="b")
    assert merged(one, other).confidence == 0.7
    sure = paper(confidence=0.95, container="", volume="12")
    assert merged(paper(confidence=0.6, container="Torf", volume=""), sure).confidence == 0.6


def test_the_result_shares_no_list_with_its_sources(paper):
    source = paper()
    merged(source).authors.clear()
    assert source == paper()


def test_values_come_unchanged_from_their_origin_in_any_order():
    by_work = {}
    for number, record in sightings(150, seed=3):
        by_work.setdefault(number, []).append(record)
    for records in by_work.values():
        record, origins = merge_records(records[:3])
        for name, index in origins.items():
            assert name == "authors" or getattr(record, name) == getattr(records[index], name)
            assert all(
                getattr(merged(*p), name) == getattr(record, name)
                for p in permutations(records[:3])
            )
