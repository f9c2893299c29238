"""Titles and names that are worded like something else."""

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from extractor.papers import extract_paper
from tests.support.papers import ABSTRACT, BOLD, TEXT, TITLE, Pdf


def header(*lines, title=TITLE):
    pdf = Pdf().title(title, 14)
    for line in lines:
        pdf.line(line, 12, centre=True, gap=4)
    return extract_paper(pdf.abstract().section("1 Introduction").bytes())


def families(paper):
    return [author.family for author in paper.authors]


@pytest.mark.parametrize(
    "title",
    [
        "Twenty Years of the Journal of Wall Studies",
        "The University as a Habitat",
        "The Quill-Corvin Thesis",
        "Supervised Learning of Moss",
        "Moss Reviewers and Their Mentors",
    ],
)
def test_a_title_with_the_words_of_a_masthead_or_a_label(title):
    paper = header("Ada Quill", "Wexcombe University", title=title)
    assert (paper.title, families(paper)) == (title, ["Quill"])


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["Dean Quill, Eva Lind"], ["Quill", "Lind"]),
        (["Eva Lind, Jeffrey Dean"], ["Lind", "Dean"]),
        (["Eva Lind", "Dean: Ben Corvin"], ["Lind"]),
        (["Ada Quill  Eva Lind  Ben Corvin"], ["Quill", "Lind", "Corvin"]),
        (["Mouret Sophie, Valadier Isabelle"], ["Mouret", "Valadier"]),
        (["Ada Quill", "(Data Editors)", "Eva Lind, Ben Corvin"], ["Quill", "Lind", "Corvin"]),
        (
            ["Ada Quill", "Wexcombe University", "Santa Barbara", "Eva Lind", "Ostby College"],
            ["Quill", "Lind"],
        ),
    ],
)
def test_who_is_an_author(lines, names):
    assert families(header(*lines)) == names


def test_an_abstract_under_a_repeated_title_and_in_spaced_paragraphs():
    pdf = Pdf().title().authors("Ada Quill").line("Master's Thesis", 12, centre=True, gap=30)
    pdf.page().line("Abstract", 12, BOLD, centre=True)
    pdf.line("The growth of moss on the shaded walls of our towns", 12, centre=True, gap=12)
    pdf.line("and what can be done about it", 12, centre=True).authors("Ada Quill")
    pdf.paragraph(TEXT, gap=20).paragraph(ABSTRACT, gap=16)
    assert extract_paper(pdf.bytes()).abstract == TEXT + ABSTRACT


def test_names_stacked_over_their_address_stay_together():
    pdf = Pdf().title()
    for left, right, size in [
        ("Ada Quill", "Ben Corvin", 12),
        ("Eva Lind", "Milan Brandauer", 12),
        ("Wexcombe University", "Ostby College", 9),
    ]:
        pdf.line(left, size, centre=180, gap=2).beside(right, size, centre=420)
    paper = extract_paper(pdf.abstract().section("1 Introduction").bytes())
    assert families(paper) == ["Quill", "Lind", "Corvin", "Brandauer"]


def test_names_cited_in_a_paragraph_are_no_byline():
    pdf = Pdf().title().authors("Ada Quill")
    pdf.line("This report is derived from an earlier paper that was written", gap=12)
    pdf.line("by Ben Corvin, Eva Lind, and Milan Brandauer")
    pdf.line("and it adds the counts that we have made since that time.")
    assert families(extract_paper(pdf.bytes())) == ["Quill"]


def test_rows_of_names_over_one_address_are_read_across():
    pdf = Pdf().title()
    for left, right in [("Ada Quill", "Eva Lind"), ("Ben Corvin", "Milan Brandauer")]:
        pdf.line(left, 12, centre=240, gap=2).beside(right, 12, centre=360)
    pdf.line("Department of Botany, Wexcombe University", 9, centre=True)
    paper = extract_paper(pdf.abstract().section("1 Introduction").bytes())
    assert families(paper) == ["Quill", "Lind", "Corvin", "Brandauer"]


def test_parts_under_labels_that_are_larger_than_they_are():
    pdf = Pdf().line("TITLE", 14, BOLD).line(TITLE, 11, gap=10)
    pdf.line("BYLINE", 14, BOLD, gap=20).line("Ada Quill", 11, gap=10)
    paper = extract_paper(pdf.section("DEFINITION", TEXT * 6, 14).bytes())
    assert (paper.title, families(paper)) == (TITLE, ["Quill"])


def test_words_in_capitals_that_are_set_tightly_stay_apart():
    pdf = Pdf().line("MOSS", 18, BOLD)
    x = 60 + stringWidth("MOSS", BOLD, 18) + 0.16 * 18
    pdf.beside("GROWTH ON WALLS", 18, BOLD, x=x).authors().abstract()
    assert extract_paper(pdf.bytes()).title == "MOSS GROWTH ON WALLS"
