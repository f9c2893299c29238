import pytest

from extractor.papers import extract_paper
from tests.support.papers import REFERENCES, TEXT, Pdf

KEYS = ["Ash11", "BQ14", "Cör09", "DAC18", "Esk20", "Fai16"]
LABELS = {
    "brackets": [f"[{n}]" for n in range(1, 7)],
    "dots": [f"{n}." for n in range(1, 7)],
    "parentheses": [f"({n})" for n in range(1, 7)],
    "roman": ["I", "II", "III", "IV", "V", "VI"],
    "keys": [f"[{key}]" for key in KEYS],
}


def labelled(style):
    return [f"{label} {entry}" for label, entry in zip(LABELS[style], REFERENCES, strict=True)]


def paper_with(entries, sentence="", **options):
    pdf = Pdf().title().authors().section("1 Introduction", TEXT * 4).line(sentence)
    return extract_paper(pdf.paragraph(TEXT * 4).references(entries, **options).bytes())


@pytest.mark.parametrize("heading", ["References", "5 Literaturverzeichnis", ""])
@pytest.mark.parametrize("style", ["brackets", "dots", "parentheses", "keys"])
def test_labelled_lists(style, heading):
    paper = paper_with(labelled(style), heading=heading)
    assert [reference.raw for reference in paper.references] == REFERENCES


def test_roman_labels():
    assert [reference.raw for reference in paper_with(labelled("roman")).references] == REFERENCES


@pytest.mark.parametrize(
    "layout", [{}, {"heading": ""}, {"hanging": 0, "gap": 5}, {"hanging": 0}], ids=str
)
def test_unnumbered_lists(layout):
    references = paper_with(REFERENCES, **layout).references
    assert [reference.raw for reference in references] == REFERENCES
    assert (references[1].title, references[1].year) == ("Counting green squares", 2014)


@pytest.mark.parametrize("entries", [REFERENCES, labelled("brackets")])
def test_list_runs_over_pages_and_ends_at_the_appendix(entries):
    pdf = Pdf().title().authors().section("1 Introduction").references(entries[:3]).page()
    pdf.references(entries[3:], heading="").section("Appendix A", f"In 2019 we began. {TEXT}")
    assert [reference.raw for reference in extract_paper(pdf.bytes()).references] == REFERENCES


@pytest.mark.parametrize(
    ("style", "sentence", "cited"),
    [
        ("brackets", "Others agree [2,4], within [0, 1].", [1, 3]),
        ("brackets", "Others agree [3–5].", [2, 3, 4]),
        ("brackets", "Others agree [1]–[3] and [6, p. 12].", [0, 1, 2, 5]),
        ("dots", "Others agree (2, 4).", [1, 3]),
        ("dots", "Others agree^{2,4} on 5 m^{3} of wall.", [1, 3]),
        ("dots", "Others agree {2}.", [1]),
        ("keys", "Others agree [Cör09, BQ14] and {Esk20}.", [2, 1, 4]),
        (None, "Others agree (Corvin, 2009; Brandauer & Quill, 2014).", [2, 1]),
        (None, "Others agree [Corvin, 2009, Eskildsen, 2020].", [2, 4]),
        (None, "As Dunmore et al. (2018) and Ashgrove (2011: 12) say.", [3, 0]),
        (None, "Wie Corvin bereits 2009 gezeigt hat.", [2]),
        (None, "Others agree (Corvin, 2010; Nobody, 2009).", []),
    ],
)
def test_anchors(style, sentence, cited):
    paper = paper_with(labelled(style) if style else REFERENCES, sentence)
    assert [anchor.reference for anchor in paper.anchors] == cited
    for anchor in paper.anchors:
        assert anchor.sentence == sentence.replace("^{", "").replace("} o", " o")
        assert anchor.sentence[anchor.offset :].startswith(anchor.text)
        assert anchor.place.page == 1
        assert paper.references[anchor.reference].custom["contexts"] == [anchor.sentence]


def test_two_works_of_one_year_need_their_letter():
    entries = [REFERENCES[2].replace("2009", f"2009{letter}") for letter in "ab"]
    assert [a.reference for a in paper_with(entries, "See Corvin (2009b).").anchors] == [1]
    assert paper_with(entries, "See Corvin (2009).").anchors == []
