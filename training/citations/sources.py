"""Readers for the public sets of labelled references and of other text."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from lxml import etree

from citation_styles.parser.labels import Label
from training.citations.conventions import harmonise
from training.citations.examples import Example, Piece

Element = etree._Element

_ANYSTYLE = {
    "author": Label.AUTHORS,
    "editor": Label.EDITORS,
    "translator": Label.TRANSLATORS,
    "title": Label.TITLE,
    "journal": Label.JOURNAL,
    "container-title": Label.BOOKTITLE,
    "collection-title": Label.SERIES,
    "date": Label.DATE,
    "volume": Label.VOLUME,
    "pages": Label.PAGES,
    "publisher": Label.PUBLISHER,
    "location": Label.PLACE,
    "edition": Label.EDITION,
    "genre": Label.GENRE,
}
_ANYSTYLE_SKIPPED = {"source", "director", "producer"}
# By element name and the value of its level, type or unit.
_GROBID = {
    ("author", ""): Label.AUTHORS,
    ("editor", ""): Label.EDITORS,
    ("title", "a"): Label.TITLE,
    ("title", "j"): Label.JOURNAL,
    ("title", "m"): Label.BOOKTITLE,
    ("title", "s"): Label.SERIES,
    ("date", ""): Label.DATE,
    ("biblScope", "vol"): Label.VOLUME,
    ("biblScope", "volume"): Label.VOLUME,
    ("biblScope", "issue"): Label.ISSUE,
    ("biblScope", "pp"): Label.PAGES,
    ("biblScope", "page"): Label.PAGES,
    ("publisher", ""): Label.PUBLISHER,
    ("orgName", ""): Label.PUBLISHER,
    ("orgName", "collaboration"): Label.AUTHORS,
    ("pubPlace", ""): Label.PLACE,
    ("pubplace", ""): Label.PLACE,
    ("note", "report"): Label.GENRE,
    ("idno", "report"): Label.NUMBER,
}
_JATS = {
    **dict.fromkeys(("name", "person-group", "collab", "etal"), Label.AUTHORS),
    "article-title": Label.TITLE,
    "source": Label.JOURNAL,
    "year": Label.DATE,
    "volume": Label.VOLUME,
    "issue": Label.ISSUE,
    "fpage": Label.PAGES,
    "lpage": Label.PAGES,
}
_LINKED_BOOKS = {
    "author": Label.AUTHORS,
    "title": Label.TITLE,
    "publicationplace": Label.PLACE,
    "publisher": Label.PUBLISHER,
    "year": Label.DATE,
}
_SPACES = re.compile(r"\s+")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?]) (?=[A-Z])")


def read_references(folder: Path) -> list[Example]:
    """Every usable reference once, labelled by our conventions."""
    distinct: dict[str, Example] = {}
    for reader in (_grobid, _anystyle, _plos, _linked_books):
        for example in filter(None, map(harmonise, reader(folder))):
            distinct.setdefault(re.sub(r"\W", "", example.text), example)
    return list(distinct.values())


def read_other_texts(folder: Path) -> dict[str, list[str]]:
    """Sentences, addresses, bylines and titles from the first pages and bodies of papers."""
    headers = list(_documents(folder / "grobid-header"))
    paragraphs = [*_texts(headers, "div"), *_texts(list(_documents(folder / "plos")), "p")]
    sentences = [part for text in paragraphs for part in _SENTENCE_END.split(text)]
    return {
        "sentence": [text for text in sentences if 30 < len(text) < 260][::2],
        "affiliation": _texts(list(_documents(folder / "grobid-affiliations")), "affiliation"),
        "byline": _texts(headers, "docAuthor"),
        "title": _texts(headers, "titlePart"),
    }


def _documents(folder: Path) -> Iterator[Element]:
    paths = sorted(folder.glob("*.xml"))
    if not paths:
        raise FileNotFoundError(f"{folder}: no XML files")
    return map(_parse, paths)


def _parse(path: Path) -> Element:
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
    return etree.parse(path, parser).getroot()


def _text(element: Element) -> str:
    return _SPACES.sub(" ", "".join(element.itertext()))


def _texts(documents: list[Element], tag: str) -> list[str]:
    texts = (_text(element).strip() for root in documents for element in root.iter(f"{{*}}{tag}"))
    return [text for text in texts if text]


def _mixed_content(element: Element, label_of: Callable[[Element], Label]) -> list[Piece]:
    pieces = [Piece(_SPACES.sub(" ", element.text or "").lstrip())]
    for child in element.iterchildren("{*}*"):
        pieces += [Piece(_text(child), label_of(child)), Piece(_SPACES.sub(" ", child.tail or ""))]
    return pieces


def _grobid(folder: Path) -> Iterator[Example]:
    def label_of(element: Element) -> Label:
        kind = element.get("level") or element.get("type") or element.get("unit") or ""
        return _GROBID.get((etree.QName(element).localname, kind), Label.OTHER)

    for root in _documents(folder / "grobid-citation"):
        for element in root.iter("{*}bibl"):
            yield Example(_mixed_content(element, label_of))


def _anystyle(folder: Path) -> Iterator[Example]:
    for name in ("core", "gold", "good", "ugly", "bad"):
        for sequence in _parse(folder / "anystyle" / f"{name}.xml"):
            if not any(field.tag in _ANYSTYLE_SKIPPED for field in sequence):
                pieces = [
                    Piece(f"{_text(field)} ", _ANYSTYLE.get(str(field.tag), Label.OTHER))
                    for field in sequence
                ]
                yield Example(pieces, noisy=name not in ("core", "gold"))


def _plos(folder: Path) -> Iterator[Example]:
    for root in _documents(folder / "plos"):
        for element in root.iterfind(".//mixed-citation[@publication-type='journal']"):
            for surname in element.iter("surname"):
                surname.tail = " "
            if element.find("article-title") is not None:
                pieces = _mixed_content(element, lambda e: _JATS.get(str(e.tag), Label.OTHER))
                yield Example(pieces, noisy=True)


def _linked_books(folder: Path) -> Iterator[Example]:
    """Monographs only, since the set gives a title and its container the same label."""
    for path in sorted((folder / "linkedbooks").glob("clean_*.txt")):
        for block in path.read_text("utf-8").split("\n\n"):
            rows = [line.split() for line in block.splitlines()]
            fields = [
                (name, " ".join(row[0] for row in group))
                for name, group in groupby(rows, key=lambda row: row[1])
            ]
            names = [name for name, _ in fields]
            if names[:2] == ["author", "title"] and {"year"} < set(names) <= _LINKED_BOOKS.keys():
                pieces = [Piece(_detokenised(text), _LINKED_BOOKS[name]) for name, text in fields]
                if "publicationplace" in names and not re.search(r"[,.] [iI]n |«", fields[1][1]):
                    yield Example(pieces, noisy=True)


def _detokenised(text: str) -> str:
    return re.sub(r" (?=[.,;:)’'])|(?<=[(’']) ", "", text) + " "
