import gzip
import io
import json
import subprocess
import sys
import textwrap
import zipfile

import pikepdf
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.lib.utils import ImageReader

from extractor.papers import (
    DocumentFormat,
    Paper,
    PaperOptions,
    Status,
    extract_paper,
    sniff_document,
)
from extractor.papers.layout import Font, Word
from extractor.papers.reading.lines import fragments
from tests.support.papers import ABSTRACT, REFERENCES, TEXT, TITLE, Pdf, whole_paper

BYLINE = "Ada Quill and Jörg Brandauer"
BODY = f"Others agree [2]. {TEXT * 2}".strip()
HEADINGS = ["Introduction", "Methods", "Results"]
PAPER = whole_paper()


def html(head=""):
    sections = "".join(f"<h2>{heading}</h2><p>{BODY}</p>" for heading in HEADINGS)
    items = "".join(f"<li>{entry}" for entry in REFERENCES)
    return (
        f"<!DOCTYPE html><meta charset=utf-8>{head}<nav><h1>All our journals</h1></nav>"
        f"<h1>{TITLE}</h1><p>{BYLINE}<h2>Abstract</h2><p>{ABSTRACT}</p>{sections}"
        f"<h2>References</h2><ol>{items}</ol>"
    ).encode()


def text():
    parts = [TITLE, BYLINE, "Abstract", ABSTRACT]
    for number, heading in enumerate(HEADINGS, 1):
        parts += [f"{number}. {heading}", BODY]
    parts += ["References", *(f"[{n}] {entry}" for n, entry in enumerate(REFERENCES, 1))]
    return "\n\n".join(textwrap.fill(part, 72) for part in parts)


def docx():
    def paragraph(content, style="", list_id=0):
        numbering = f'<w:numPr><w:numId w:val="{list_id}"/></w:numPr>' * bool(list_id)
        properties = f'<w:pPr><w:pStyle w:val="{style}"/>{numbering}</w:pPr>'
        return f"<w:p>{properties}<w:r><w:t>{content.replace('&', '&amp;')}</w:t></w:r></w:p>"

    body = paragraph(TITLE, "Title") + paragraph(BYLINE)
    body += paragraph("Abstract", "Heading") + paragraph(ABSTRACT)
    body += "".join(paragraph(heading, "Heading") + paragraph(BODY) for heading in HEADINGS)
    body += paragraph("References", "Heading")
    body += "".join(paragraph(entry, list_id=1) for entry in REFERENCES)
    parts = {
        "document": f"<w:body>{body}</w:body>",
        "styles": '<w:style w:styleId="Heading"><w:rPr><w:b/><w:sz w:val="26"/></w:rPr></w:style>'
        '<w:style w:styleId="Title"><w:basedOn w:val="Heading"/>'
        '<w:rPr><w:sz w:val="40"/></w:rPr></w:style>',
        "numbering": '<w:abstractNum w:abstractNumId="7"><w:lvl><w:numFmt w:val="decimal"/>'
        '<w:lvlText w:val="[%1]"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>',
    }
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(
                f"word/{name}.xml", f'<w:{name} xmlns:w="{namespace}">{xml}</w:{name}>'
            )
    return buffer.getvalue()


def rtf():
    parts = [rf"{{\b\fs40 {TITLE}}}", BYLINE.replace("ö", r"\'f6"), r"{\b Abstract}", ABSTRACT]
    for number, heading in enumerate(HEADINGS, 1):
        parts += [rf"{{\b {number}. {heading}}}", BODY]
    parts += [r"{\b References}", *(f"[{n}] {entry}" for n, entry in enumerate(REFERENCES, 1))]
    fonts = r"{\fonttbl{\f0 Times;}}"
    return (r"{\rtf1\ansi\ansicpg1252" + fonts + "\\par\n".join(parts) + "}").encode()


def postscript(program=""):
    return (
        f"%!PS\n{program}\n/Times-Bold 18 selectfont 100 700 moveto ({TITLE}) show\n"
        "/Times-Roman 12 selectfont 100 670 moveto (Ada Quill) show showpage\n"
    ).encode()


def scan():
    image = pypdfium2.PdfDocument(Pdf().title().authors().bytes())[0].render(scale=2).to_pil()
    pdf = Pdf()
    pdf.canvas.drawImage(ImageReader(image), 0, 0, 595, 842)
    return pdf.bytes()


def garbled():
    """A page that looks right, but whose fonts map its letters to punctuation."""
    pairs = " ".join(f"<{code:02X}> <{0x21 + code % 15:04X}>" for code in range(0x41, 0x7B))
    mapping = f"1 begincodespacerange <00> <FF> endcodespacerange 58 beginbfchar {pairs} endbfchar"
    buffer = io.BytesIO()
    with pikepdf.open(io.BytesIO(Pdf().title().authors().abstract().bytes())) as pdf:
        for font in pdf.pages[0].Resources.Font.values():
            font.ToUnicode = pdf.make_stream(mapping.encode())
        pdf.save(buffer)
    return buffer.getvalue()


def assert_is_whole(paper):
    assert (paper.is_paper, paper.title, paper.abstract) == (True, TITLE, ABSTRACT)
    assert [str(author.name) for author in paper.authors] == ["Ada Quill", "Jörg Brandauer"]
    assert [section.title for section in paper.sections] == HEADINGS
    assert [reference.raw for reference in paper.references] == REFERENCES
    assert {(a.reference, a.sentence, a.place) for a in paper.anchors} == {
        (1, "Others agree [2].", None)
    }


@pytest.mark.parametrize("make", [html, docx])
def test_formats_that_need_no_converter(make):
    assert_is_whole(extract_paper(make()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text_as_people_save_it(encoding):
    assert_is_whole(extract_paper(text().replace("\n", "\r\n").encode(encoding)))


def test_meta_tags_outrank_the_layout():
    tags = [
        ("author", "Quill, Ada B."),
        ("author_institution", "Wexcombe University"),
        ("doi", "10.5555/UB.1"),
    ]
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags)
    paper = extract_paper(html(head))
    assert [(a.given, a.affiliations) for a in paper.authors] == [
        ("Ada B.", ["Wexcombe University"])
    ]
    assert paper.doi == "10.5555/ub.1"


def test_rtf(need_program):
    need_program("unrtf")
    assert_is_whole(extract_paper(rtf()))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_postscript(need_program, pack):
    need_program("gs")
    paper = extract_paper(pack(postscript()))
    assert (paper.title, paper.authors[0].family) == (TITLE, "Quill")


def test_postscript_can_neither_write_files_nor_run_for_ever(need_program, tmp_path):
    need_program("gs")
    target = tmp_path / "written"
    assert extract_paper(postscript(f"({target}) (w) file")).status is Status.DAMAGED
    assert not target.exists()
    endless = extract_paper(postscript("{} loop"), PaperOptions(program_timeout=0.5))
    assert endless.status is Status.ABORTED


@pytest.mark.parametrize(("make", "status"), [(scan, Status.NO_TEXT), (garbled, Status.GARBLED)])
def test_ocr_only_when_asked_for(need_program, make, status):
    refused = extract_paper(make())
    assert refused.status is status
    assert "Tesseract" in refused.error
    need_program("tesseract")
    paper = extract_paper(make(), PaperOptions(ocr=True))
    assert (paper.title, len(paper.authors)) == (TITLE, 2)


DOC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "WordDocument".encode("utf-16-le")


@pytest.mark.parametrize(
    ("data", "program"),
    [(postscript(), "Ghostscript"), (rtf(), "UnRTF"), (DOC, "antiword"), (scan(), "Tesseract")],
    ids=["ps", "rtf", "doc", "scan"],
)
def test_missing_converter_is_named(monkeypatch, tmp_path, data, program):
    monkeypatch.setenv("PATH", str(tmp_path))
    paper = extract_paper(data, PaperOptions(ocr=True))
    assert paper.status is Status.MISSING_PROGRAM
    assert program in paper.error


def test_damaged_doc(need_program):
    need_program("antiword")
    assert extract_paper(DOC).status is Status.DAMAGED


BAD_FILES = {
    "empty.pdf": (b"", Status.EMPTY),
    "cut.pdf": (PAPER[: len(PAPER) // 2], Status.DAMAGED),
    "locked.pdf": (whole_paper(encrypt="secret"), Status.ENCRYPTED),
    "login.pdf": (b"<!DOCTYPE html><h1>Please sign in</h1>", Status.UNSUPPORTED),
    "picture.pdf": (b"\x89PNG\r\n\x1a\n" + bytes(range(32)) * 9, Status.UNSUPPORTED),
    "blank.pdf": (Pdf().page().bytes(), Status.NO_TEXT),
    "cut.docx": (docx()[:900], Status.DAMAGED),
    "cut.ps.gz": (gzip.compress(postscript())[:-9], Status.DAMAGED),
    "long.txt": (b"moss " * 2_100_000, Status.TOO_LARGE),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_file_gives_a_status_and_a_reason(tmp_path, name):
    data, status = BAD_FILES[name]
    (tmp_path / name).write_bytes(data)
    paper = extract_paper(tmp_path / name)
    assert (paper.status, paper.is_paper) == (status, False)
    assert paper.error


def test_content_counts_and_not_the_name(tmp_path):
    (tmp_path / "paper.doc").write_bytes(PAPER)
    assert extract_paper(tmp_path / "paper.doc").title == TITLE
    assert extract_paper(tmp_path / "absent.pdf").status is Status.UNREADABLE


def test_page_without_text_and_page_limit_are_reported():
    data = Pdf().title().authors().page().page().paragraph(TEXT).bytes()
    assert extract_paper(data).warnings == ["page 2 has no text"]
    warnings = extract_paper(data, PaperOptions(max_pages=1)).warnings
    assert warnings == ["only the first 1 of 3 pages were read"]


def test_header_only_reads_no_further_than_it_must():
    pdf = Pdf().title().authors().abstract().section("1 Introduction").page().paragraph(TEXT)
    data = pdf.page().page().references().bytes()
    assert extract_paper(data).warnings == ["page 3 has no text"]
    paper = extract_paper(data, PaperOptions(header_only=True))
    assert (paper.title, paper.abstract, paper.is_paper) == (TITLE, ABSTRACT, True)
    assert (paper.warnings, paper.references, paper.page_count) == ([], [], 4)


def test_sniffing():
    samples = [PAPER, postscript(), gzip.compress(postscript()), DOC, docx(), rtf()]
    assert [sniff_document(data) for data in samples] == list(DocumentFormat)
    for data in (html(), b"<p>%PDF-1.4 endobj", gzip.compress(b"moss"), b"PK\x03\x04", b""):
        assert sniff_document(data) is None


def test_sniffing_loads_no_pdf_library():
    code = "import sys, extractor.papers; sys.exit('pypdfium2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_json_round_trip_record_and_removal_of_emails():
    paper = extract_paper(PAPER)
    assert (
        Paper.from_json(json.loads(json.dumps(paper.to_json(with_text=True)))).to_json()
        == paper.to_json()
    )
    record = paper.to_record()
    assert (record.title, record.authors[0].family) == (TITLE, "Quill")
    assert record.field_confidence["title"] == paper.confidence["title"]
    assert "example.edu" in paper.text
    assert "example.edu" not in json.dumps(paper.without_emails().to_json(with_text=True))


@given(st.integers(0, len(PAPER) - 1), st.binary(min_size=1, max_size=20))
def test_damaged_pdf_never_raises(position, junk):
    paper = extract_paper(PAPER[:position] + junk + PAPER[position + len(junk) :])
    assert bool(paper.error) == (paper.status is not Status.OK)


FRAGMENTS = [
    TITLE,
    BYLINE,
    "Abstract",
    "Keywords:",
    "References",
    "1",
    "[1]",
    "*",
    "a@b.de",
    "Lebenslauf",
    "摘要",
    "-",
    "Publications",
    REFERENCES[1],
    TEXT,
    " ",
    "\n",
    "\n",
    "\n\n",
    "\f",
    "<h1>",
    "<sup>",
]


@given(st.sampled_from(["", "<html>"]), st.lists(st.sampled_from(FRAGMENTS), max_size=25))
def test_any_arrangement_of_parts_never_raises(start, parts):
    paper = extract_paper(" ".join([start, *parts]).encode())
    assert all(0 <= value <= 1 for value in paper.confidence.values())


def test_docx_that_lost_bytes_in_the_middle_is_damaged():
    whole = docx()
    assert extract_paper(whole[:100] + whole[160:]).status is Status.DAMAGED


def test_the_room_between_bitmap_glyphs_is_no_space():
    font = Font("#10.0", 10)
    pieces = [("Sha", 0, 15), ("ded", 15.7, 30), ("walls", 34, 55)]
    words = [Word(text, left, right, 100, font) for text, left, right in pieces]
    assert [line.text for line in fragments(words, 0)] == ["Shaded walls"]


def test_a_damaged_font_whose_letters_have_no_size(monkeypatch):
    monkeypatch.setattr("pypdfium2.PdfTextPage.get_charbox", lambda *_: (float("nan"),) * 4)
    data = Pdf().line("Moss on Walls", 1).abstract().bytes()
    assert extract_paper(data).status is Status.OK
