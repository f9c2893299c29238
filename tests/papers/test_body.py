import io

import pikepdf
import pypdfium2
import pytest

from extractor.papers import extract_paper
from tests.support.papers import BOLD, ITALIC, ROMAN, TEXT, TITLE, Pdf, whole_paper


def opened():
    return Pdf().title().authors().abstract()


def sections(pdf):
    return [(s.number, s.title, s.level) for s in extract_paper(pdf.bytes()).sections]


def test_columns_are_read_one_after_the_other_even_if_drawn_row_by_row():
    pdf = opened().line("")
    for row in range(8):
        pdf.line(f"this is line {row} of the column on the left side of it")
        pdf.beside(f"this is line {row} of the column on the right side", x=310)
    text = extract_paper(pdf.bytes()).text
    assert text.index("line 7 of the column on the left") < text.index(
        "0 of the column on the right"
    )


def test_running_heads_and_page_numbers_are_left_out():
    pdf = opened()
    for number in range(2, 6):
        pdf.page().y = 30
        pdf.line("Quill and Brandauer on moss", 8).beside(str(number + 100), 8, x=520)
        pdf.paragraph(TEXT * 4, gap=30)
    text = extract_paper(pdf.bytes()).text
    assert "on moss" not in text
    assert "103" not in text


def test_hyphenation_is_undone_but_compounds_keep_their_hyphen():
    pdf = opened().line("A north-facing wall was photo-", gap=20).line("graphed, and a north-")
    pdf.line("facing one; see Vor-").line("und Nachteile.")
    expected = (
        "A north-facing wall was photographed, and a north-facing one; see Vor- und Nachteile."
    )
    assert expected in extract_paper(pdf.bytes()).text


def test_loose_accents_small_capitals_and_drop_caps():
    pdf = Pdf().title().line("Jorg Brandauer", 12, x=200, gap=14).beside("¨", 12, x=205.7)
    pdf.line("I", 12, x=60, gap=20).beside("NTRODUCTION", 9.5, x=64.1)
    pdf.line("T", 34, x=60, gap=-8).y -= 12
    pdf.beside("he walls were visited once a month and each of them", x=83)
    paper = extract_paper(pdf.line("was photographed.", x=83).paragraph(TEXT * 3).bytes())
    assert paper.authors[0].given == "Jörg"
    assert "INTRODUCTION" in paper.text
    assert "The walls were visited once a month and each of them was photographed." in paper.text


def test_page_that_is_set_sideways():
    pdf = Pdf(size=(842, 842))
    pdf.canvas.translate(842, 0)
    pdf.canvas.rotate(90)
    assert extract_paper(pdf.title().authors().section("1 Introduction").bytes()).title == TITLE


def test_numbered_sections_are_told_from_a_numbered_list():
    pdf = opened().section("1. Introduction").line("1. Count the squares", gap=8)
    pdf.line("2. Compare the walls", gap=4).section("2. Four Courtyards")
    pdf.section("2.1 The North Wall", size=10).section("3. Outlook").section("Acknowledgements")
    assert sections(pdf.references()) == [
        ("1", "Introduction", 1),
        ("2", "Four Courtyards", 1),
        ("2.1", "The North Wall", 2),
        ("3", "Outlook", 1),
    ]


def test_roman_sections_in_capitals_with_lettered_subsections():
    pdf = opened().section("I. INTRODUCTION", size=10, font=ROMAN)
    pdf.section("II. THE WALLS", size=10, font=ROMAN).section("A. Brick", size=10, font=ITALIC)
    assert sections(pdf.section("III. CONCLUSION", size=10, font=ROMAN)) == [
        ("I", "INTRODUCTION", 1),
        ("II", "THE WALLS", 1),
        ("A", "Brick", 2),
        ("III", "CONCLUSION", 1),
    ]


def test_levels_from_type_alone():
    pdf = opened().section("Old walls", size=13).section("Brick", size=10).section("Stone", size=10)
    assert sections(pdf.section("New walls", size=13)) == [
        ("", "Old walls", 1),
        ("", "Brick", 2),
        ("", "Stone", 2),
        ("", "New walls", 1),
    ]


HEADINGS = [("Old walls", 1), ("Brick", 2), ("New walls", 1), ("Glass", 2), ("Fences", 1)]


def test_levels_from_the_outline():
    pdf = opened()
    for title, level in HEADINGS:
        pdf.section(title).canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title, level=level - 1)
    assert sections(pdf) == [("", *heading) for heading in HEADINGS]


def test_levels_from_the_table_of_contents():
    pdf = opened().line("Contents", 14, BOLD, gap=20)
    for title, level in HEADINGS:
        pdf.line(f"{title} . . . . . . . . . . 2", x=45 + 15 * level)
    pdf.page()
    for title, _ in HEADINGS:
        pdf.section(title)
    assert sections(pdf) == [("", *heading) for heading in HEADINGS]


@pytest.mark.parametrize("crop", [None, [20, 30, 580, 830]])
def test_places_are_in_the_pdfs_own_coordinates(crop):
    buffer = io.BytesIO()
    with pikepdf.open(io.BytesIO(whole_paper())) as pdf:
        for page in pdf.pages if crop else ():
            page.CropBox = crop
        pdf.save(buffer)
    paper = extract_paper(buffer.getvalue())
    document = pypdfium2.PdfDocument(buffer.getvalue())

    def text_at(page, *box):
        return document[page - 1].get_textpage().get_text_bounded(*box)

    assert text_at(*paper.anchors[0].place).strip("[], ") == "2"
    assert text_at(*paper.references[2].custom["place"]).startswith("[3] Corvin")
