"""Word's old binary files, through the DocBook that antiword makes of them."""

from collections.abc import Iterator

from lxml import etree

from extractor.papers.layout import Document, Font
from extractor.papers.reading.programs import doc_to_docbook
from extractor.papers.reading.typesetting import Paragraph, Run, typeset

_BODY = Font("doc", 10.0)
_HEADING_SIZES = {"chapter": 16.0, "sect1": 14.0, "sect2": 12.0}


def read_doc(data: bytes, timeout: float) -> Document:
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    book = etree.fromstring(doc_to_docbook(data, timeout) or b"<book/>", parser)
    etree.strip_elements(book, "footnote", with_tail=False)
    pages = typeset(_paragraphs(book))
    return Document(pages=pages, page_count=len(pages), title_hint=book.findtext("title") or "")


def _paragraphs(book: etree._Element) -> Iterator[Paragraph]:
    for chapter in book.iter("chapter"):
        for element in chapter.iter("title", "para", "entry"):
            font = _BODY
            if element.tag == "title":
                size = _HEADING_SIZES.get(str(next(element.iterancestors()).tag), 11.0)
                font = _BODY._replace(size=size, bold=True)
            yield Paragraph(list(_runs(element, font, raised=False)))


def _runs(element: etree._Element, font: Font, *, raised: bool) -> Iterator[Run]:
    if element.tag == "emphasis":
        font = font._replace(bold=True) if element.get("role") else font._replace(italic=True)
    raised = raised or element.tag == "superscript"
    yield Run((element.text or "").strip("\n"), font, raised)
    for child in element:
        if child.tag in ("emphasis", "superscript", "subscript"):
            yield from _runs(child, font, raised=raised)
        yield Run((child.tail or "").strip("\n"), font, raised)
