import pytest

from extractor.papers import PaperOptions, extract_paper
from tests.support.papers import Pdf

UNIVERSITY, COLLEGE = "Wexcombe University", "Harnsted College"
NUMBERED = "Ada Quill^{1}, Eva Lind^{2}"


def affiliations(byline, under=(), footnotes=()):
    pdf = Pdf().title().authors(byline)
    for line in under:
        pdf.line(line, 10, centre=True, gap=3)
    pdf.abstract().section("1 Introduction").section("2 Methods")
    for index, note in enumerate(footnotes):
        pdf.footnote(note, first=index == 0)
    paper = extract_paper(pdf.bytes(), PaperOptions(header_only=True))
    assert [author.family for author in paper.authors] == ["Quill", "Lind"]
    return [author.affiliations for author in paper.authors]


@pytest.mark.parametrize("marks", [("*", "**"), ("i", "ii"), ("I", "II"), ("†", "††")])
def test_a_doubled_mark_is_a_mark_of_its_own(marks):
    one, two = (f"^{{{mark}}}" for mark in marks)
    found = affiliations(f"Ada Quill{one}, Eva Lind{two}", [one + UNIVERSITY, two + COLLEGE])
    assert found == [[UNIVERSITY], [COLLEGE]]


def test_marks_that_lack_their_comma():
    under = [f"^{{1}}{UNIVERSITY}", f"^{{2}}{COLLEGE}"]
    found = affiliations("Ada Quill^{12}, Eva Lind^{2}", under)
    assert found == [[UNIVERSITY, COLLEGE], [COLLEGE]]


@pytest.mark.parametrize(
    "places",
    [
        ("Mossworks", "Independent Researcher"),
        ("Wirtschaftsuniversität Harnstedt", "Ziegelei Corvin AG"),
        ("Tel-Moss University", f"School of Physics, Tel Corvin, {COLLEGE}"),
    ],
)
def test_a_marked_line_under_the_names_is_an_affiliation_whatever_its_words(places):
    under = [f"^{{{number}}}{place}" for number, place in enumerate(places, 1)]
    assert affiliations(NUMBERED, under) == [[place] for place in places]


@pytest.mark.parametrize(
    "byline",
    [
        f"Ada Quill ({UNIVERSITY}) and Eva Lind ({COLLEGE})",
        f"Ada Quill, {UNIVERSITY}; Eva Lind, {COLLEGE}",
    ],
)
def test_each_name_followed_by_its_address(byline):
    assert affiliations(byline) == [[UNIVERSITY], [COLLEGE]]


@pytest.mark.parametrize(
    "note",
    [
        f"Author Affiliations: {UNIVERSITY} (Quill); {COLLEGE} (Dr Lind).",
        f"From the {UNIVERSITY} (A.Q.); and {COLLEGE} (E.L.).",
    ],
)
def test_each_address_followed_by_its_authors(note):
    found = affiliations("Ada Quill, MD; Eva Lind, PhD", footnotes=[note])
    assert found == [[UNIVERSITY], [COLLEGE]]


@pytest.mark.parametrize(
    ("line", "units"),
    [
        (
            "Departments of ^{1}Botany, ^{2}Zoology",
            ("Department of Botany", "Department of Zoology"),
        ),
        ("^{1}Assistant Professor, ^{2}Student", ("Assistant Professor", "Student")),
    ],
)
def test_units_share_what_is_printed_once(line, units):
    found = affiliations(NUMBERED, [f"{line}, {UNIVERSITY}"])
    assert found == [[f"{unit}, {UNIVERSITY}"] for unit in units]


def test_the_copyright_holder_is_no_affiliation():
    note = "DOI 10.5555/moss_18, © Harnsted Media, LLC 2012"
    assert affiliations("Ada Quill and Eva Lind", footnotes=[note]) == [[], []]
