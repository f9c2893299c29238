import pytest

from extractor.pages import parse_hits
from extractor.papers import Kind, extract_paper
from tests.support.papers import BOLD, GERMAN_TEXT, REFERENCES, TEXT, TITLE, Pdf

OWN_WORKS = [
    "Quill, A. (2021). Moss on shaded walls, and how long it takes to come back after the wall "
    "has been cleaned with water. Urban Botany, 16(2), 11-29.",
    "Quill, A., & Corvin, D. (2019). Counting green squares. Field Methods, 10(1), 101-118.",
    "Ashgrove, B., & Quill, A. (2017). Rain on brick. Building Ecology, 20(3), 55-70.",
]


def slides():
    pdf = Pdf(size=(720, 540)).title(size=30).authors()
    for heading in ("Introduction", "Methods", "Results"):
        pdf.page().line(heading, 28, BOLD).line("• Moss grows slowly", 22, gap=30)
    return pdf


def poster():
    pdf = Pdf(size=(1684, 2384)).line(TITLE, 70, BOLD).line("Ada Quill", 40, gap=20)
    return pdf.paragraph(TEXT * 5, 24, gap=40).references(REFERENCES)


def exercises():
    pdf = Pdf().line("Übungsblatt 3 zur Vorlesung Botanik", 16, BOLD).authors("Ada Quill")
    pdf.line("Abgabe: Montag, 12 Uhr", gap=6)
    return pdf.section("Aufgabe 1", GERMAN_TEXT).section("Aufgabe 2", GERMAN_TEXT)


def form():
    pdf = Pdf().title("Antrag auf Zugang zum Gewächshaus")
    for label in ("Name", "Institut", "Zeitraum", "Unterschrift"):
        pdf.line(f"{label}: ____________________", gap=14)
    return pdf


def letter():
    pdf = Pdf().title("On the State of the Courtyards").authors("Ada Quill")
    pdf.line("Dear colleagues,", gap=20).paragraph(TEXT * 8, gap=8)
    return pdf.line("Kind regards", gap=12)


def manual():
    pdf = Pdf().title("The Wallcount Package").authors("Ada Quill").abstract()
    return pdf.section("1 Introduction", "This manual explains the options. " + TEXT * 6)


def worksheet():
    task = "Zählen Sie die grünen Felder und notieren Sie das Ergebnis in der Tabelle. "
    pdf = Pdf().title("Moose auf Mauern").authors("Ada Quill")
    return pdf.paragraph((GERMAN_TEXT + task) * 6, gap=20)


def cv():
    pdf = Pdf().line("Ada Quill", 18, BOLD).line("Curriculum Vitae", 12, gap=4)
    pdf.line("Education", 12, BOLD, gap=14).line("2012 PhD in Botany, Wexcombe University", gap=4)
    pdf.references(OWN_WORKS, heading="Publications")
    return pdf.references(["Walls I have known. Garden Club, Harnsted, May 2018."], heading="Talks")


def publication_list():
    numbered = [f"{number}. {entry}" for number, entry in enumerate(OWN_WORKS, 1)]
    return Pdf().title("Publications of Ada Quill").references(numbered, heading="Journal articles")


@pytest.mark.parametrize(
    ("make", "kind"),
    [(slides, Kind.SLIDES), (poster, Kind.POSTER)]
    + [(make, Kind.OTHER) for make in (exercises, form, letter, manual, worksheet)],
)
def test_look_alikes_are_no_papers(make, kind):
    paper = extract_paper(make().bytes())
    assert (paper.kind, paper.is_paper, paper.hits) == (kind, False, [])


@pytest.mark.parametrize(
    ("make", "kind"), [(cv, Kind.CV), (publication_list, Kind.PUBLICATION_LIST)]
)
def test_lists_give_their_entries_as_hits(make, kind):
    paper = extract_paper(make().bytes())
    assert (paper.kind, paper.references) == (kind, [])
    assert [hit.text for hit in paper.hits] == OWN_WORKS
    assert {hit.owner.family for hit in paper.hits} == {"Quill"}
    assert [record.year for record in parse_hits(paper.hits)] == [2021, 2019, 2017]


def test_wordy_cv_is_known_by_its_periods():
    pdf = Pdf().title("Ada Quill")
    for heading, years in (("Experience", (2018, 2014)), ("Education", (2009,))):
        pdf.line(heading, 12, BOLD, gap=14)
        for year in years:
            pdf.line(f"Wexcombe University, {year} - {year + 4}", gap=6).paragraph(TEXT * 3)
    assert extract_paper(pdf.bytes()).kind is Kind.CV


def test_essay_that_cites_pages_may_speak_to_its_reader():
    text = "Suppose that you look at your wall, as Corvin (2009, p. 12) does. " + TEXT
    pdf = Pdf().title("A Guide to Looking at Walls").authors().paragraph(text * 8, gap=20)
    assert extract_paper(pdf.bytes()).is_paper


def test_essay_without_abstract_or_references_is_a_paper():
    assert extract_paper(Pdf().title().authors().paragraph(TEXT * 12, gap=20).bytes()).is_paper
