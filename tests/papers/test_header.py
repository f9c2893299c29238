import pytest

from extractor.papers import Kind, extract_paper
from tests.support.papers import ABSTRACT, BOLD, GERMAN_TEXT, ITALIC, TEXT, TITLE, Pdf, whole_paper


def read(pdf):
    return extract_paper(pdf.bytes())


def with_body(pdf):
    return pdf.section("1 Introduction").section("2 Methods")


def people(paper):
    return [(a.family, a.email, a.affiliations[0] if a.affiliations else "") for a in paper.authors]


def test_plain_article():
    paper = extract_paper(whole_paper())
    assert (paper.title, paper.abstract, paper.language) == (TITLE, ABSTRACT, "en")
    assert paper.keywords == ["moss", "urban walls", "mortar"]
    assert people(paper) == [
        ("Quill", "quill@example.edu", "Department of Botany, Wexcombe University"),
        ("Brandauer", "brandauer@example.edu", "Institute for Building Research, Harnsted"),
    ]
    assert (paper.authors[1].first, paper.authors[1].middle) == ("Milan", "J.")
    assert not paper.is_publisher_version
    assert {"title", "authors", "emails", "affiliations", "abstract"} <= set(paper.confidence)


def test_masthead_larger_than_the_title_and_junk_in_the_title_field():
    pdf = Pdf()
    pdf.canvas.setTitle("Microsoft Word - final_v3.doc")
    pdf.line("Urban Botany 12 (2019) 101-118", 7, centre=True)
    pdf.line("Urban Botany", 26, BOLD, centre=True, gap=10).line("Research Article", 12, gap=20)
    pdf.title(size=16).authors().abstract()
    with_body(pdf).footnote("https://doi.org/10.5555/ub.2019.12")
    pdf.footnote("© 2019 Harnsted Publishing. All rights reserved.", first=False)
    paper = read(pdf)
    assert (paper.title, paper.venue, paper.year) == (TITLE, "Urban Botany", 2019)
    assert paper.doi == "10.5555/ub.2019.12"
    assert paper.is_publisher_version


def test_subtitle_belongs_to_the_title_but_a_translation_does_not():
    pdf = Pdf().title().line("Evidence from four courtyards", 14, centre=True, gap=4).authors()
    assert read(with_body(pdf)).title == f"{TITLE}: Evidence from four courtyards"

    pdf = Pdf().title("Das Moos auf den Mauern der Stadt")
    pdf.line("The moss on the walls of the town", 18, ITALIC, centre=True, gap=8).authors()
    pdf.abstract().line("Keywords: moss, walls", 9, x=90, gap=6)
    pdf.line("Zusammenfassung", 11, BOLD, centre=True, gap=16).paragraph(GERMAN_TEXT, 9, inset=30)
    pdf.line("Schlagwörter: Moos; Mauern", 9, x=90, gap=6).section("1 Einleitung", GERMAN_TEXT * 6)
    paper = read(pdf)
    assert (paper.title, paper.language) == ("Das Moos auf den Mauern der Stadt", "de")
    assert (paper.abstract, paper.keywords) == (GERMAN_TEXT.strip(), ["Moos", "Mauern"])


def test_cover_sheet_gives_way_to_the_first_page():
    pdf = Pdf().line("Wexcombe Open Archive", 24, BOLD).line("Moss growth on walls", 16, gap=30)
    pdf.line("Quill, Ada", 12, gap=8).line("Recommended Citation", 10, BOLD, gap=40)
    pdf.line("This article is brought to you for free by the library.", gap=30).page()
    paper = read(with_body(pdf.title().authors().abstract()))
    assert paper.title == TITLE
    assert [author.family for author in paper.authors] == ["Quill", "Brandauer"]


def test_arxiv_stamp():
    pdf = Pdf()
    pdf.canvas.saveState()
    pdf.canvas.rotate(90)
    pdf.canvas.setFont("Times-Roman", 22)
    pdf.canvas.drawString(250, -35, "arXiv:2101.00001v2 [q-bio.PE] 4 Feb 2021")
    pdf.canvas.restoreState()
    paper = read(with_body(pdf.title().authors().abstract()))
    assert (paper.title, paper.arxiv, paper.year) == (TITLE, "2101.00001", 2021)
    assert "arXiv" not in paper.text


def test_authors_side_by_side_have_the_address_under_them():
    pdf = Pdf().title()
    rows = [
        ("Ada Quill", "Milan Brandauer"),
        ("School of Biology", "Harnsted Bricks Ltd"),
        ("Wexcombe University", "Harnsted, Denmark"),
        ("aq17@example.edu", "office7@example.com"),
    ]
    pdf.y += 14
    for left, right in rows:
        pdf.line(left, 11, centre=180).beside(right, 11, centre=410)
    assert people(read(with_body(pdf.abstract()))) == [
        ("Quill", "aq17@example.edu", "School of Biology, Wexcombe University"),
        ("Brandauer", "office7@example.com", "Harnsted Bricks Ltd, Harnsted, Denmark"),
    ]


def test_list_of_authors_that_wraps_inside_a_name():
    pdf = Pdf().title().authors("Ada Quill^{1}, M. D. Brandauer^{2}, Freya")
    pdf.line("Eskildsen^{1} and Gustav van der Linde^{2}", 12, centre=True)
    pdf.line("^{1}Wexcombe University; ^{2}Harnsted College", 9, centre=True, gap=8)
    assert [(name, place) for name, _, place in people(read(with_body(pdf.abstract())))] == [
        ("Quill", "Wexcombe University"),
        ("Brandauer", "Harnsted College"),
        ("Eskildsen", "Wexcombe University"),
        ("van der Linde", "Harnsted College"),
    ]


@pytest.mark.parametrize(
    ("byline", "notes"),
    [
        (
            "Ada Quill, Member, IEEE, Milan Brandauer, and Freya Eskildsen, Senior Member, IEEE",
            [
                "Manuscript received 2 May 2020. This work was supported by the Moss Foundation. "
                "(Corresponding author: Freya Eskildsen.)",
                "Ada Quill and Milan Brandauer are with the Department of Botany, Wexcombe "
                "University, UK (e-mail: aq@example.edu; mb@example.edu).",
                "Freya Eskildsen is with the Harnsted Institute of Technology, Denmark "
                "(e-mail: fe@example.org).",
            ],
        ),
        (
            "By ADA QUILL, MILAN BRANDAUER, AND FREYA ESKILDSEN*",
            [
                "* Quill: Department of Botany, Wexcombe University, UK (email: aq@example.edu); "
                "Brandauer: Department of Botany, Wexcombe University, UK (email: mb@example.edu); "
                "Eskildsen: Harnsted Institute of Technology, Denmark (email: fe@example.org). We "
                "thank seminar participants at Corvin College for their comments."
            ],
        ),
    ],
)
def test_footnote_that_goes_through_the_authors_by_name(byline, notes):
    pdf = with_body(Pdf().title().authors(byline, 11).abstract())
    for index, note in enumerate(notes):
        pdf.footnote(note, first=index == 0)
    assert people(read(pdf)) == [
        ("Quill", "aq@example.edu", "Department of Botany, Wexcombe University, UK"),
        ("Brandauer", "mb@example.edu", "Department of Botany, Wexcombe University, UK"),
        ("Eskildsen", "fe@example.org", "Harnsted Institute of Technology, Denmark"),
    ]


def test_starred_footnotes_with_thanks():
    pdf = with_body(Pdf().title().authors("Ada Quill^{*} and Milan Brandauer^{†}").abstract())
    pdf.footnote("^{*}Wexcombe University. I thank the staff of Corvin College for their help.")
    pdf.footnote("^{†}Corresponding author. Harnsted College, mjb@example.org", first=False)
    assert people(read(pdf)) == [
        ("Quill", "", "Wexcombe University"),
        ("Brandauer", "mjb@example.org", "Harnsted College"),
    ]


def test_addresses_after_the_references():
    pdf = Pdf().title(TITLE.upper(), 10).authors("ADA QUILL AND MILAN BRANDAUER", 8)
    pdf.paragraph(f"Abstract. {ABSTRACT}", 8, gap=14, inset=30)
    with_body(pdf).page().section("3 Results").page().references()
    pdf.line("School of Mathematics, Wexcombe University, UK", 8, gap=14)
    pdf.line("E-mail address: quill@example.edu", 8)
    pdf.line("Department of Mathematics, Harnsted College, Denmark", 8, gap=10)
    paper = read(pdf.line("E-mail address: milan@example.org", 8))
    assert (paper.title, paper.abstract, len(paper.references)) == (TITLE.upper(), ABSTRACT, 6)
    assert people(paper) == [
        ("Quill", "quill@example.edu", "School of Mathematics, Wexcombe University, UK"),
        ("Brandauer", "milan@example.org", "Department of Mathematics, Harnsted College, Denmark"),
    ]


@pytest.mark.parametrize(
    "people_lines",
    [
        [
            "vorgelegt von",
            "Jörg Brandauer",
            "aus Bad Harnstedt",
            "",
            "Erstgutachterin:",
            "Ada Quill",
        ],
        ["Verfasser: Jörg Brandauer", "Matrikelnummer 123456", "Betreuerin: Prof. Dr. Ada Quill"],
        ["Jörg Brandauer", "", "Prof. Dr. Ada Quill", "Dr. Freya Eskildsen"],
    ],
)
def test_thesis_title_page(people_lines):
    pdf = Pdf().line("Universität Harnstedt", 22, BOLD, centre=True)
    pdf.line("Fakultät für Biologie", 14, centre=True, gap=6)
    pdf.line("Masterarbeit", 24, BOLD, centre=True, gap=70)
    pdf.line("Moose auf schattigen Mauern", 18, BOLD, centre=True, gap=50).line("", gap=50)
    for text in people_lines:
        pdf.line(text, 12, centre=True, gap=6)
    pdf.line("Harnstedt, im März 2021", 12, centre=True, gap=60).page()
    pdf.section("Kurzfassung", GERMAN_TEXT).page().section("1 Einleitung", GERMAN_TEXT * 9)
    paper = read(pdf)
    assert (paper.kind, paper.title, paper.year) == (
        Kind.THESIS,
        "Moose auf schattigen Mauern",
        2021,
    )
    assert [str(author.name) for author in paper.authors] == ["Jörg Brandauer"]
    assert "Universität Harnstedt" in paper.authors[0].affiliations[0]
    assert paper.abstract == GERMAN_TEXT.strip()


def test_unlabelled_abstract_is_told_from_an_opening_paragraph():
    set_off = Pdf().title().authors().paragraph(ABSTRACT, 9, ITALIC, gap=16, inset=30)
    assert read(set_off.paragraph(TEXT * 8, gap=16)).abstract == ABSTRACT
    assert read(Pdf().title().authors().paragraph(TEXT * 8, gap=16)).abstract == ""


def test_structured_abstract_without_its_copyright_line():
    pdf = Pdf().title().authors().line("Abstract", 11, BOLD, gap=16)
    pdf.paragraph(f"Background: {TEXT}", 9, gap=4)
    pdf.paragraph(f"Results: {ABSTRACT} © 2019 Harnsted Publishing.", 9, gap=8)
    assert read(with_body(pdf)).abstract == f"Background: {TEXT}Results: {ABSTRACT}"


@pytest.mark.parametrize(
    "lines",
    [
        ["Key words. Moss; urban walls; mortar."],
        ["Index Terms—Moss, urban walls,", "mortar"],
        ["Keywords Moss · urban walls · mortar", "JEL classification: Q57, R11"],
        ["Keywords:", "Moss", "urban walls", "mortar"],
    ],
)
def test_keywords(lines):
    pdf = Pdf().title().authors().abstract().line("")
    for text in lines:
        pdf.line(text, 9, x=90)
    paper = read(with_body(pdf))
    assert (paper.keywords, paper.abstract) == (["Moss", "urban walls", "mortar"], ABSTRACT)


def test_dois_of_references_and_data_are_not_the_papers():
    pdf = Pdf().title().authors().section("1 Introduction")
    pdf.references(["Corvin, D. (2009). The shaded courtyard. https://doi.org/10.5555/court.1"])
    pdf.footnote("The data set is deposited at https://doi.org/10.5555/data.77")
    assert read(pdf).doi == ""


def test_doi_wrapped_after_a_hyphen_or_next_to_the_page_number():
    pdf = with_body(Pdf().title().authors()).footnote("DOI 10.5555/s0042-019-")
    assert read(pdf.footnote("0815-3", first=False)).doi == "10.5555/s0042-019-0815-3"
    pdf = with_body(Pdf().title().authors()).footnote("doi:10.5555/ub.12")
    assert read(pdf.beside("101", 8, x=125)).doi == "10.5555/ub.12"
    pdf = with_body(Pdf().title().authors()).footnote("doi:10.5555/ub.12")
    assert read(pdf.beside("101", 9, BOLD, x=118)).doi == "10.5555/ub.12"


@pytest.mark.parametrize(
    ("statement", "licence"),
    [
        ("Licensed under CC BY-NC-ND 4.0.", "https://creativecommons.org/licenses/by-nc-nd/4.0/"),
        (
            "Under a Creative Commons licence (http://creativecommons.org/licenses/by/3.0/de/).",
            "https://creativecommons.org/licenses/by/3.0/de/",
        ),
        ("Distributed under the Creative Commons Attribution License.", ""),
    ],
)
def test_licence(statement, licence):
    paper = read(with_body(Pdf().title().authors()).footnote(statement))
    assert (paper.license, paper.license_statement) == (licence, statement)


def test_accepted_manuscript_is_no_publishers_version():
    pdf = Pdf().line("Accepted manuscript. © 2019 Harnsted Publishing", 8).title().authors()
    assert not read(with_body(pdf)).is_publisher_version


def test_abstract_ends_before_its_unlabelled_translation():
    pdf = Pdf().title("Moose auf schattigen Mauern").authors()
    pdf.paragraph(GERMAN_TEXT * 2, 9, ITALIC, gap=16).paragraph(ABSTRACT * 2, 9, ITALIC, gap=2)
    assert read(pdf.section("1 Einleitung", GERMAN_TEXT * 9)).abstract == (GERMAN_TEXT * 2).strip()


def test_signature_stands_in_for_a_byline():
    pdf = Pdf().title().paragraph(TEXT * 6, gap=20).line("Milan J. Brandauer", x=456, gap=10)
    assert [author.family for author in read(pdf).authors] == ["Brandauer"]
