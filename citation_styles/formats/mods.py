"""MODS 3.7. The rules for reading are in `mods_reading`."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from lxml import etree

from citation_styles.formats import outgoing
from citation_styles.formats.markup import XSI, Element, add_element, add_text, written_collection
from citation_styles.formats.mods_reading import IDENTIFIER_TYPES, read
from citation_styles.record import Name, Record

__all__ = ["NAMESPACE", "SCHEMA", "read", "to_element", "write"]

NAMESPACE = "http://www.loc.gov/mods/v3"
SCHEMA = "http://www.loc.gov/standards/mods/v3/mods-3-7.xsd"
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[A-Za-z\d]{2,8})*")
_NOT_IN_URI = re.compile(r"%(?![\dA-Fa-f]{2})|[\[\]]|#(?=[^#]*+#)")
_HOSTED_TYPES = ("chapter", "paper-conference", "entry-encyclopedia")


def write(records: Iterable[Record]) -> Iterator[str]:
    opening = f'<modsCollection xmlns="{NAMESPACE}">'
    return written_collection(opening, map(to_element, records), "</modsCollection>")


def to_element(record: Record) -> Element:
    """The record as a `mods` element."""
    root = etree.Element(
        f"{{{NAMESPACE}}}mods",
        {"version": "3.7", f"{{{XSI}}}schemaLocation": f"{NAMESPACE} {SCHEMA}"},
        nsmap={None: NAMESPACE, "xsi": XSI},
    )
    add_text(root, "titleInfo/title", record.title)
    for name in record.authors:
        _add_name(root, name, "author", "aut")
    for name in record.translators:
        _add_name(root, name, "translator", "trl")
    add_element(root, "genre", record.type, type="csl")
    add_text(root, "genre", record.genre)
    _add_origin(root, record)
    _add_host(root, record)
    if record.et_al:
        add_element(add_element(root, "name"), "etal")
    _add_series(root, record)
    if _LANGUAGE_TAG.fullmatch(record.language):
        add_text(root, "language/languageTerm", record.language, type="code", authority="rfc5646")
    else:
        add_text(root, "language/languageTerm", record.language, type="text")
    add_text(root, "abstract", record.abstract)
    for keyword in record.keywords:
        add_text(root, "subject/topic", keyword)
    for label, attribute in IDENTIFIER_TYPES.items():
        add_text(root, "identifier", getattr(record, attribute), type=label)
    add_text(root, "location/url", _uri(record.url), access="object in context")
    add_text(root, "location/url", _uri(outgoing.full_text_link(record)), access="raw object")
    add_text(root, "accessCondition", record.license, type="use and reproduction")
    add_text(root, "note", "yes" if record.peer_reviewed else "", type="peer review")
    add_text(root, "note", record.status, type="publication status")
    add_text(root, "note", outgoing.unstructured_text(record), type="preferred citation")
    _add_record_info(root, record)
    return root


def _uri(url: str) -> str:
    """Browsers put up with characters that the schema's anyURI does not."""
    scheme, slashes, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return scheme + slashes + host + slash + _NOT_IN_URI.sub(lambda bad: quote(bad[0]), path)


def _add_name(parent: Element, name: Name, role: str, relator: str) -> None:
    element = add_element(parent, "name", type="corporate" if name.literal else "personal")
    add_text(element, "namePart", name.literal)
    add_text(element, "namePart", name.family, type="family")
    add_text(element, "namePart", name.given, type="given")
    add_text(element, "namePart", name.suffix, type="termsOfAddress")
    roles = add_element(element, "role")
    add_element(roles, "roleTerm", role, type="text", authority="marcrelator")
    add_element(roles, "roleTerm", relator, type="code", authority="marcrelator")


def _add_origin(root: Element, record: Record) -> None:
    origin = add_element(root, "originInfo")
    add_text(origin, "place/placeTerm", record.place, type="text")
    add_text(origin, "publisher", record.publisher)
    add_text(origin, "dateIssued", outgoing.date_text(record), encoding="w3cdtf", keyDate="yes")
    add_text(origin, "edition", record.edition)
    _drop_if_empty(root, origin)


def _add_host(root: Element, record: Record) -> None:
    host = add_element(root, "relatedItem", type="host")
    add_text(host, "titleInfo/title", record.container)
    for name in record.editors:
        _add_name(host if record.type in _HOSTED_TYPES else root, name, "editor", "edt")
    holder = host if record.container else root
    part = add_element(holder, "part")
    for kind in ("volume", "issue", "number"):
        if number := getattr(record, kind):
            add_text(add_element(part, "detail", type=kind), "number", number)
    if record.pages:
        extent = add_element(part, "extent", unit="pages")
        first, last = outgoing.page_range(record)
        add_text(extent, "start" if last or first.isalnum() else "list", first)
        add_text(extent, "end", last)
    _drop_if_empty(holder, part)
    add_text(holder, "identifier", record.issn, type="issn")
    add_text(holder, "identifier", record.isbn, type="isbn")
    _drop_if_empty(root, host)


def _add_series(root: Element, record: Record) -> None:
    series = add_element(root, "relatedItem", type="series")
    add_text(series, "titleInfo/title", record.series)
    if record.series_number:
        detail = add_element(add_element(series, "part"), "detail", type="volume")
        add_text(detail, "number", record.series_number)
    _drop_if_empty(root, series)


def _add_record_info(root: Element, record: Record) -> None:
    info = add_element(root, "recordInfo")
    add_text(info, "recordIdentifier", record.id)
    for link in outgoing.source_links(record):
        add_element(info, "recordOrigin", link)
    _drop_if_empty(root, info)


def _drop_if_empty(parent: Element, child: Element) -> None:
    if len(child) == 0:
        parent.remove(child)
