"""Well-known venues, and the choice among those that a reference names."""

import pytest

from citation_styles import parse_reference
from citation_styles.parser.fields import record_from_segments
from citation_styles.parser.labels import Label, Segment
from citation_styles.parser.venues import is_publisher, type_of_venue, types_of_acronyms


def record_of(text, *parts):
    segments = [Segment(text.index(s), text.index(s) + len(s), Label(label)) for label, s in parts]
    return record_from_segments(text, segments, [])


@pytest.mark.parametrize(
    ("name", "csl_type"),
    [
        ("Proc. Natl", ""),
        ("Theor. Comput. Sci.", "article-journal"),
        ("POLITISCHE VIERTELJAHRESSCHRIFT", "article-journal"),
        ("NeurIPS 2021 (Oral)", "paper-conference"),
        ("Mohr Siebeck", "book"),
        ("Nat", ""),
        ("", ""),
    ],
)
def test_a_venue_is_known_in_full_or_abbreviated(name, csl_type):
    assert type_of_venue(name) == csl_type


def test_an_acronym_is_known_by_its_capitals():
    assert types_of_acronyms("presented at CVPR2020") == {"paper-conference"}
    assert not types_of_acronyms("the date of the raid")


def test_a_journal_about_publishing_is_no_publisher():
    assert is_publisher("Marschen Verlag")
    assert not is_publisher("Journal of Coastal Publishing")


def test_of_two_versions_the_journals_counts_with_its_year():
    record = record_of(
        "Moss on slate. Workshop on Roofs, Graz, March 2007. Urban Botany 54, 2009.",
        *(("title", "Moss on slate"), ("booktitle", "Workshop on Roofs"), ("date", "March 2007")),
        *(("journal", "Urban Botany"), ("volume", "54"), ("date", "2009")),
    )
    assert (record.container, record.year, record.month) == ("Urban Botany", 2009, None)


def test_editors_in_the_byline_take_the_names_before_them():
    record = record_of(
        "A. Ashgrove, B. Birchall, editors. Moss on slate.",
        *(("authors", "A. Ashgrove"), ("editors", "B. Birchall, editors"), ("title", "Moss")),
    )
    assert not record.authors
    assert [name.family for name in record.editors] == ["Ashgrove", "Birchall"]


def test_the_host_of_a_workshop_is_no_part_of_its_name():
    venue = "Workshop on Roofs, co-located with the Moss Conference"
    assert record_of(venue, ("booktitle", venue)).container == "Workshop on Roofs"


def test_a_late_yearbook_has_the_year_in_which_it_came_out():
    text = "Ulmen, Otto: Das Dach, in: Jahrbuch für Baukunde 50, 2020 (erschienen 2022), S. 58-79."
    assert parse_reference(text).year == 2022


@pytest.mark.parametrize(
    ("label", "printed", "value"),
    [
        ("volume", "v97", "97"),
        ("volume", "23. Jg", "23"),
        ("pages", "10,312–10,320", "10312-10320"),
    ],
)
def test_numbers_lose_what_clings_to_them(label, printed, value):
    assert getattr(record_of(printed, (label, printed)), label) == value


def test_a_supervisor_is_no_author():
    text = "Moss on slate. PhD thesis, supervised by Ann Ashgrove."
    assert not record_of(text, ("title", "Moss on slate"), ("authors", "Ann Ashgrove")).authors
