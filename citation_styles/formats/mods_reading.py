"""Records from MODS, as repositories and reference managers write it."""

from collections.abc import Iterator, Sequence

from citation_styles.formats.entries import BrokenEntry
from citation_styles.formats.incoming import build_record
from citation_styles.formats.markup import (
    Element,
    children,
    first_text,
    read_elements,
    source_of,
    text_in,
    texts,
)
from citation_styles.formats.people import OTHERS, read_catalogued_name, tidy_name
from citation_styles.formats.type_names import csl_type, genre_of, is_csl_type
from citation_styles.record import Name, Record

IDENTIFIER_TYPES = {"doi": "doi", "urn": "urn", "hdl": "handle", "arxiv": "arxiv", "pmid": "pmid"}
"""MODS's `identifier/@type` -> attribute of Record."""

_TYPES_READ = IDENTIFIER_TYPES | {"handle": "handle", "pubmed": "pmid"}
_AUTHOR_ROLES = frozenset({"aut", "author", "cre", "creator", "verfasser", "verfasserin"})
_EDITOR_ROLES = frozenset({"edt", "editor", "herausgeber", "herausgeberin"})
_TRANSLATOR_ROLES = frozenset({"trl", "translator", "übersetzer", "übersetzerin"})
# Of a work and then of its host: a chapter often leaves these to its book.
_ORIGIN_PATHS = {
    "date": ("originInfo/dateIssued", "originInfo/copyrightDate", "part/date"),
    "publisher": ("originInfo/publisher", "originInfo/agent/namePart"),
    "edition": ("originInfo/edition",),
}
_SERIES_NUMBER_PATHS = ("part/detail/number", "titleInfo/partNumber")


def read(text: str) -> Iterator[Record | BrokenEntry]:
    return read_elements(text, "mods", from_element)


def from_element(element: Element) -> Record:
    """The record in a `mods` element."""
    hosts = _having(element, "relatedItem", "type", "host")[:1]
    series = _having(element, "relatedItem", "type", "series")
    levels = [element, *hosts]
    fields = {
        "id": first_text(element, "recordInfo/recordIdentifier") or element.get("ID", ""),
        "title": _title(element),
        "container": next(map(_title, hosts), ""),
        "series": next((_title(one, numbered=False) for one in series), ""),
        "series_number": next((first_text(one, *_SERIES_NUMBER_PATHS) for one in series), ""),
        "peer_reviewed": _text_having([element], "note", "type", "peer review"),
        "language": first_text(element, "language/languageTerm"),
        "abstract": first_text(element, "abstract"),
        "status": _text_having([element], "note", "type", "publication status"),
        "url": _text_having([element], "location/url", "access", "object in context"),
        "pdf": _text_having([element], "location/url", "access", "raw object"),
        "license": _license(element),
        "isbn": _text_having(levels, "identifier", "type", "isbn"),
        "issn": _text_having(levels, "identifier", "type", "issn"),
        "place": _text_having(levels, "originInfo/place/placeTerm", "type", "text"),
    }
    for name, paths in _ORIGIN_PATHS.items():
        fields[name] = next(filter(None, (first_text(level, *paths) for level in levels)), "")
    for label, name in _TYPES_READ.items():
        fields[name] = fields.get(name) or _text_having([element], "identifier", "type", label)
    kind, fields["genre"] = _type_and_genre(element, hosts)
    return build_record(
        fields | _parts(levels),
        csl_type=kind,
        raw=source_of(element),
        authors=_names(element, _AUTHOR_ROLES, unmarked=True),
        editors=[name for level in levels for name in _names(level, _EDITOR_ROLES)],
        translators=_names(element, _TRANSLATOR_ROLES),
        keywords=texts(element, "subject/topic"),
        links=[
            *texts(element, "location/url"),
            *map(text_in, _having(element, "identifier", "type", "uri")),
        ],
    )


def _having(parent: Element, path: str, attribute: str, value: str) -> list[Element]:
    return [
        child
        for child in children(parent, path)
        if child.get(attribute, "").lower() == value and child.get("invalid") != "yes"
    ]


def _text_having(parents: Sequence[Element], path: str, attribute: str, value: str) -> str:
    found = (child for parent in parents for child in _having(parent, path, attribute, value))
    return next(map(text_in, found), "")


def _title(element: Element, *, numbered: bool = True) -> str:
    """Translated and abbreviated titles have a type; the work's own has none."""
    for info in _having(element, "titleInfo", "type", "") or children(element, "titleInfo"):
        article = first_text(info, "nonSort")
        gap = "" if article.endswith(("'", "’")) else " "
        parts = (article + gap + first_text(info, "title"), first_text(info, "subTitle"))
        title = ": ".join(filter(None, map(str.strip, parts)))
        numbers = texts(info, "partNumber") if numbered else []
        return ". ".join([title, *numbers, *texts(info, "partName")])
    return ""


def _names(parent: Element, wanted: frozenset[str], *, unmarked: bool = False) -> Iterator[Name]:
    for element in children(parent, "name"):
        roles = {role.lower() for role in texts(element, "role/roleTerm")}
        if roles & wanted or (unmarked and not roles and element.get("type") != "conference"):
            yield _name(element)


def _name(element: Element) -> Name:
    if children(element, "etal"):
        return OTHERS
    family, given, suffix, whole = (
        tidy_name(" ".join(map(text_in, _having(element, "namePart", "type", part))))
        for part in ("family", "given", "termsofaddress", "")
    )
    if family:
        # Academic titles are terms of address too.
        return Name(family, given, "" if suffix.startswith(("Dr", "Prof")) else suffix)
    whole = whole or first_text(element, "displayForm") or given
    return (
        Name(literal=whole) if element.get("type") == "corporate" else read_catalogued_name(whole)
    )


def _type_and_genre(element: Element, hosts: Sequence[Element]) -> tuple[str, str]:
    if is_csl_type(own := _text_having([element], "genre", "type", "csl")):
        return own, _text_having([element], "genre", "type", "")
    for genre in children(element, "genre"):
        # MyCoRe gives only an address, such as …/mir_genres#article.
        for label in (text_in(genre), genre.get("valueURI", "").rpartition("#")[2]):
            if kind := csl_type(name := label.rpartition("/")[2]):
                return kind, genre_of(name)
    host_kinds = {csl_type(genre) for host in hosts for genre in texts(host, "genre")}
    by_host = {
        "paper-conference": "paper-conference",
        "book": "chapter",
        "periodical": "article-journal",
    }
    return next((kind for host, kind in by_host.items() if host in host_kinds), ""), ""


def _parts(levels: Sequence[Element]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for level in reversed(levels):
        for detail in children(level, "part/detail"):
            kind = "pages" if detail.get("type") == "page" else detail.get("type", "")
            if kind in ("volume", "issue", "number", "pages"):
                fields[kind] = first_text(detail, "number")
        for name, tag in {"first_page": "start", "last_page": "end", "pages": "list"}.items():
            fields[name] = first_text(level, f"part/extent/{tag}") or fields.get(name, "")
    return fields


def _license(element: Element) -> str:
    for condition in _having(element, "accessCondition", "type", "use and reproduction"):
        links = (value for name, value in condition.items() if name.endswith("}href"))
        return next(links, text_in(condition))
    return ""
