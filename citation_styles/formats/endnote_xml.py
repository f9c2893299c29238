"""EndNote XML, as EndNote, Zotero, Mendeley and Citavi exchange it."""

from collections.abc import Iterable, Iterator

from lxml import etree

from citation_styles.formats import outgoing
from citation_styles.formats.endnote import endnote_record, written_note, written_number
from citation_styles.formats.entries import BrokenEntry
from citation_styles.formats.markup import (
    Element,
    add_element,
    add_text,
    children,
    first_text,
    read_elements,
    texts,
    written_collection,
)
from citation_styles.formats.people import written_name
from citation_styles.formats.type_names import type_names, word_list
from citation_styles.record import Record

_PATHS = {
    "id": ("label", "rec-number"),
    "title": ("titles/title",),
    "container": ("titles/secondary-title", "periodical/full-title", "titles/alt-title"),
    "series": ("titles/tertiary-title",),
    "pages": ("pages",),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "edition": ("edition",),
    "year": ("dates/year",),
    "date": ("dates/pub-dates/date",),
    "place": ("pub-location",),
    "publisher": ("publisher",),
    "standard_number": ("isbn",),
    "abstract": ("abstract",),
    "genre": ("work-type",),
    "doi": ("electronic-resource-num",),
    "language": ("language",),
    "facts": ("notes",),
}


def read(text: str) -> Iterator[Record | BrokenEntry]:
    return read_elements(text, "record", _record)


def _record(element: Element) -> Record:
    fields = {name: first_text(element, *paths) for name, paths in _PATHS.items()}
    # EndNote's own attachments have addresses such as internal-pdf://…
    attached = [url for url in texts(element, "urls/pdf-urls/url") if url.startswith("http")]
    fields["pdf"] = next(iter(attached), "")
    return endnote_record(
        _type_label(element),
        fields,
        raw="",
        authors=texts(element, "contributors/authors/author"),
        editors=texts(element, "contributors/secondary-authors/author"),
        translators=texts(element, "contributors/subsidiary-authors/author"),
        keywords=texts(element, "keywords/keyword"),
        links=texts(element, "urls/related-urls/url") + texts(element, "urls/web-urls/url"),
    )


def _type_label(element: Element) -> str:
    if label := next((kind.get("name") for kind in children(element, "ref-type")), None):
        return label
    number = first_text(element, "ref-type")
    known = word_list("types_written").values()
    return next((kind["endnote"] for kind in known if str(kind["endnote_number"]) == number), "")


def write(records: Iterable[Record]) -> Iterator[str]:
    return written_collection("<xml><records>", map(_element, records), "</records></xml>")


def _element(record: Record) -> Element:
    """The elements are in the order of EndNote's DTD."""
    root = etree.Element("record")
    kind = type_names(record.type)
    add_element(root, "ref-type", str(kind.endnote_number), name=kind.endnote)
    contributors = add_element(root, "contributors")
    _add_list(contributors, "authors", "author", map(written_name, record.authors))
    _add_list(contributors, "secondary-authors", "author", map(written_name, record.editors))
    _add_list(contributors, "subsidiary-authors", "author", map(written_name, record.translators))
    titles = add_element(root, "titles")
    add_text(titles, "title", record.title)
    add_text(titles, "secondary-title", record.container)
    add_text(titles, "tertiary-title", record.series)
    add_text(root, "pages", record.pages)
    add_text(root, "volume", record.volume)
    add_text(root, "number", written_number(record))
    add_text(root, "edition", record.edition)
    _add_list(root, "keywords", "keyword", record.keywords)
    dates = add_element(root, "dates")
    add_text(dates, "year", str(record.year or ""))
    add_text(dates, "pub-dates/date", outgoing.date_text(record) if record.month else "")
    add_text(root, "pub-location", record.place)
    add_text(root, "publisher", record.publisher)
    add_text(root, "isbn", "; ".join(filter(None, (record.isbn, record.issn))))
    add_text(root, "electronic-resource-num", record.doi)
    add_text(root, "abstract", record.abstract)
    add_text(root, "label", record.id)
    add_text(root, "notes", written_note(record))
    add_text(root, "work-type", record.genre)
    add_text(root, "language", record.language)
    urls = add_element(root, "urls")
    add_text(urls, "pdf-urls/url", outgoing.full_text_link(record))
    _add_list(urls, "related-urls", "url", outgoing.web_links(record))
    return root


def _add_list(parent: Element, tag: str, item_tag: str, items: Iterable[str]) -> None:
    if values := list(items):
        holder = add_element(parent, tag)
        for value in values:
            add_element(holder, item_tag, value)
