import pytest

from extractor.papers import PaperOptions, extract_paper
from extractor.papers.header.marks import MARKED, marked_text
from extractor.papers.layout import Font, Line, Word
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


@pytest.mark.parametrize("marks", [("*", "**"), ("i", "ii"), ("I", "II"), ("†", "††"), ("g", "gg")])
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


@pytest.mark.parametrize(
    "note",
    [
        f"A.Q. is at {UNIVERSITY}. E.L. is at {COLLEGE}.",
        f"The first author is with {UNIVERSITY}. The second author is with {COLLEGE}.",
        f"Quill: {UNIVERSITY}. Lind: {COLLEGE}.",
        f"^{{*}}{UNIVERSITY} and {COLLEGE}, respectively.",
        f"Ada Quill received her PhD from Ostby University. She is currently a lecturer at "
        f"{UNIVERSITY}. Her hobby is moss. Eva Lind is a research fellow at {COLLEGE}.",
    ],
)
def test_a_note_that_says_who_works_where(note):
    assert affiliations("Ada Quill and Eva Lind^{*}", footnotes=[note]) == [[UNIVERSITY], [COLLEGE]]


def test_a_note_on_all_authors_after_one_on_funding():
    notes = ["Manuscript received May 2, 2019.", f"The authors are with {UNIVERSITY}."]
    assert affiliations("Ada Quill and Eva Lind", footnotes=notes) == [[UNIVERSITY]] * 2


def test_a_verb_shows_an_employer_that_no_word_gives_away():
    notes = ["A. Quill is with Brickly (e-mail: aq@example.com).", f"E. Lind is with {COLLEGE}."]
    assert affiliations("Ada Quill and Eva Lind", footnotes=notes) == [["Brickly"], [COLLEGE]]


def test_authors_of_one_family_name_are_told_apart():
    pdf = Pdf().title().authors("Ada Quill and Ben Quill").abstract().section("1 Introduction")
    pdf.footnote(f"B. Quill is with {COLLEGE}. A. Quill is with {UNIVERSITY}.")
    authors = extract_paper(pdf.bytes()).authors
    assert [author.affiliations for author in authors] == [[UNIVERSITY], [COLLEGE]]


def test_acronyms_in_footnotes():
    notes = ["^{†}WBU and IZW, quill@example.edu", "^{‡}HIT. E-mail: lind@example.edu"]
    found = affiliations("Ada Quill^{†} and Eva Lind^{‡}", footnotes=notes)
    assert found == [["WBU and IZW"], ["HIT"]]


@pytest.mark.parametrize(
    ("label", "more"), [("Also at", [COLLEGE]), ("On leave from", []), ("Permanent address:", [])]
)
def test_the_address_under_the_names_comes_before_one_in_a_footnote(label, more):
    found = affiliations("Ada Quill^{1} and Eva Lind", [UNIVERSITY], [f"^{{1}}{label} {COLLEGE}"])
    assert found == [[UNIVERSITY, *more], [UNIVERSITY]]


@pytest.mark.parametrize("marks", [("[1]", "[2]"), ("+", "°")])
def test_marks_on_the_line(marks):
    one, two = marks
    under = [f"{one} {UNIVERSITY}", f"{two} {COLLEGE}"]
    assert affiliations(f"Ada Quill{one}, Eva Lind{two}", under) == [[UNIVERSITY], [COLLEGE]]


@pytest.mark.parametrize("line", ["Job Market Paper", "WUCS-94-003", "(MOSS Collaboration)"])
def test_what_else_stands_under_names(line):
    assert affiliations("Ada Quill and Eva Lind", [line, UNIVERSITY]) == [[UNIVERSITY]] * 2


def test_what_stands_between_names_and_their_email_is_an_affiliation():
    under = ["Moss Core Development Crew of the North", "quill@example.org"]
    assert affiliations("Ada Quill and Eva Lind", under) == [under[:1]] * 2


def test_symbols_without_a_unicode_value_are_told_apart():
    words = [Word("\ufffd", 0, 5, 10, Font("#8", 8), code=code) for code in (1, 2, 1)]
    one, two, again = (MARKED.findall(marked_text(Line([word], 0))) for word in words)
    assert one == again != two


def test_a_footnote_that_opens_with_its_author():
    notes = ["^{1}Ada Quill, Mauerwerk Nord, Ziegelstraße 6, 12345 Harnstedt, Germany"]
    found = affiliations("Ada Quill^{1}, Eva Lind^{2}", footnotes=notes)
    assert found[0] == [notes[0].partition(", ")[2]]
