"""The title pages of theses and series."""

import pytest

from extractor.papers import Kind, extract_paper
from tests.support.papers import BOLD, TEXT, TITLE, Pdf


def title_page(before=(), after=()):
    pdf = Pdf()
    for line in before:
        pdf.line(line, 12, centre=True, gap=4)
    pdf.line(TITLE, 18, BOLD, centre=True, gap=30)
    for line in after:
        pdf.line(line, 12, centre=True, gap=14)
    return pdf


def read(pdf):
    pdf.page().section("1 Introduction", TEXT * 9).section("2 Methods").references()
    return extract_paper(pdf.bytes())


@pytest.mark.parametrize(
    ("before", "after", "institution"),
    [
        (
            [],
            [
                "Ada Quill",
                "B.S., Ostby University (2005)",
                "Submitted to the Department of Botany",
                "for the degree of Doctor of Philosophy",
                "at the Wexcombe Institute of Technology, 2012",
            ],
            "Department of Botany, Wexcombe Institute of Technology",
        ),
        (
            ["Aus dem Institut für Botanik", "der Universität Harnstedt", "Direktor: Prof. Lind"],
            ["Dissertation", "von Frau Dipl.-Biol. Ada Quill geb. am 3.5.1980 in Ostby"],
            "Institut für Botanik, Universität Harnstedt",
        ),
        (
            [],
            ["Ada Quill", "Von der Hochschule Ostby zur Erlangung des Doktorgrades genehmigt"],
            "Hochschule Ostby",
        ),
    ],
)
def test_the_institution_of_a_thesis_without_its_formulas(before, after, institution):
    authors = read(title_page(before, after)).authors
    assert [(author.family, author.affiliations) for author in authors] == [
        ("Quill", [institution])
    ]


def test_two_authors_under_one_label():
    pdf = title_page(after=["Studienarbeit", "vorgelegt von"])
    pdf.line("Ada Quill", 12, centre=170, gap=20).beside("Eva Lind", 12, centre=430)
    assert [author.family for author in read(pdf).authors] == ["Quill", "Lind"]


def test_a_list_of_authors_does_not_run_on_into_the_advisors():
    pdf = title_page(after=["Master's Thesis"])
    pdf.line("Authors", gap=30).beside("Ada Quill and Eva Lind", x=200)
    pdf.line("Advisor").beside("Ben Corvin", x=200)
    assert [author.family for author in read(pdf).authors] == ["Quill", "Lind"]


@pytest.mark.parametrize("line", ["MOSS2023-1234", "Version 1.0 of November 15"])
def test_a_number_in_large_type_is_no_title(line):
    assert read(Pdf().title(line, 18).title(size=11).authors("Ada Quill", 10)).title == TITLE


def test_a_translated_title_page_does_not_replace_the_first():
    pdf = title_page(after=["Master's Thesis", "Ada Quill"]).page()
    pdf.title("A Longer Study of the Growth of Moss on Walls", 24).authors("Ada Quill, Eva Lind")
    assert read(pdf).title == TITLE


def test_the_name_of_a_series_is_no_title():
    pdf = Pdf().title("Harnstedter Beiträge zur Stadtforschung", 26).authors("Nr. 12", 14)
    pdf.line("Ada Quill", 14, centre=True, gap=30).line(TITLE, 18, BOLD, centre=True, gap=30)
    assert read(pdf).title == TITLE


@pytest.mark.parametrize(
    ("above", "under"), [("Chapter 12", ""), ("", "Short title: Moss"), ("", "(Extended Abstract)")]
)
def test_labels_next_to_a_title_are_no_part_of_it(above, under):
    pdf = Pdf().line(above, 16, BOLD).line(TITLE, 16, BOLD).line(under, 16, BOLD)
    assert read(pdf.line("Ada Quill", 12, gap=14)).title == TITLE


def test_a_typescript_in_one_font():
    pdf = Pdf().line(TITLE, 12).line("Ada Quill", 12).line("Wexcombe University", 12)
    paper = read(pdf)
    assert (paper.title, [author.family for author in paper.authors]) == (TITLE, ["Quill"])


def test_a_book_review_is_by_its_reviewer():
    book = "Ben Corvin, The Shaded Courtyard. Wexcombe University Press, 2009, 212 pp."
    paper = read(title_page(after=[book, "Reviewed by Ada Quill"]))
    assert [author.family for author in paper.authors] == ["Quill"]


def test_a_degree_on_the_cover_of_an_exam():
    pdf = title_page(after=["Ada Quill", "Bachelor of Science", "Exam", "Wexcombe University"])
    pdf.page()
    for _ in range(9):
        pdf.line("(a) Count the squares of the grid that have turned green since the last visit.")
    assert extract_paper(pdf.bytes()).kind is Kind.OTHER
