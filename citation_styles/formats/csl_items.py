"""One CSL-JSON item from any program, forgiving of the shapes that they get wrong."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from citation_styles.formats.entries import FormatError
from citation_styles.formats.incoming import build_record, split_keywords
from citation_styles.formats.people import read_name, read_name_list, tidy_name
from citation_styles.formats.text import without_markup
from citation_styles.formats.type_names import csl_type, is_csl_type
from citation_styles.record import FLAGS, Name, Record

_ATTRIBUTES = {
    **{name: name for name in ("id", "title", "subtitle", "volume", "issue", "number", "edition")},
    **{name: name for name in ("publisher", "genre", "status", "abstract", "language", "year")},
    **{name.upper(): name for name in ("doi", "pmid", "isbn", "issn", "url")},
    "container-title": "container",
    "collection-title": "series",
    "collection-number": "series_number",
    "page": "pages",
    "publisher-place": "place",
}
_FALLBACKS = {
    **{name: name for name in ("doi", "url", "pages", "note")},
    "citation-key": "id",
    "journal": "container",
    "container-title-short": "container",
    "event-title": "container",
    "page-first": "first_page",
    "article-number": "number",
    "publisher-location": "place",
}
_ESSENTIAL = ("id", "title", "author", "editor", "DOI", "custom")
_WITH_MARKUP = ("title", "subtitle", "container", "series", "publisher", "abstract")
_CUSTOM_TEXT = ("arxiv", "urn", "handle", "license", "pdf")
_CUSTOM_SHAPES: dict[str, type] = {"style": str, "inferred": list, "field_confidence": dict}
_CUSTOM_SHAPES |= dict.fromkeys(FLAGS, bool)
_NAME_PARTS = ("family", "given", "suffix", "literal", "dropping-particle", "non-dropping-particle")


def from_item(item: object, raw: str = "") -> Record:
    """`raw` is the item's source; an item that harvester wrote keeps the one it has."""
    if not isinstance(item, dict) or item.keys().isdisjoint(_ESSENTIAL):
        raise FormatError("not a CSL-JSON item: expected an object with a title, author or id")
    custom = dict(item["custom"]) if isinstance(item.get("custom"), dict) else {}
    fields: dict[str, str] = {}
    for variables in (_FALLBACKS, _ATTRIBUTES):
        for variable in variables.keys() & item.keys():
            if value := _text(item[variable]):
                fields[variables[variable]] = value
    fields |= {name: _text(custom.pop(name)) for name in _CUSTOM_TEXT if name in custom}
    fields["date"] = _date(item.get("issued"))
    if "raw" not in custom:  # in harvester's own items, what looks like markup is text
        fields |= {name: without_markup(fields[name]) for name in _WITH_MARKUP if name in fields}
    label = fields["type_label"] = _text(item.get("type"))
    record = build_record(
        fields,
        csl_type=label if is_csl_type(label) else csl_type(label),
        raw=_text(custom.pop("raw", "")) or raw,
        authors=_names(item.get("author") or item.get("authors")),
        editors=_names(item.get("editor")),
        translators=_names(item.get("translator")),
        keywords=_keywords(
            item.get("keyword") or item.get("keywords"), is_own="confidence" in custom
        ),
    )
    return _with_custom(record, custom) if custom else record


def _text(value: object) -> str:
    if isinstance(value, list):
        value = value[0] if value else ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return (
        str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else ""
    )


def _date(issued: object) -> str:
    if not isinstance(issued, dict):
        return _text(issued)
    parts = issued.get("date-parts")
    if isinstance(parts, list) and parts:
        first = parts[0] if isinstance(parts[0], list) else parts
        if date := "-".join(filter(None, map(_text, first))):
            return date
    return _text(issued.get("raw") or issued.get("literal"))


def _names(names: object) -> list[Name]:
    if isinstance(names, str):
        return read_name_list(names)
    return [_name(name) for name in (names if isinstance(names, list) else [names])]


def _name(name: object) -> Name:
    if not isinstance(name, dict):
        return read_name(_text(name))
    parts = {part: name[part] for part in _NAME_PARTS if name.get(part)} or {
        "literal": name.get("name")
    }
    return Name.from_csl({part: tidy_name(_text(text)) for part, text in parts.items()})


def _keywords(keywords: object, *, is_own: bool) -> list[str]:
    if isinstance(keywords, list):
        return [_text(keyword) for keyword in keywords]
    return [_text(keywords)] if is_own else split_keywords(_text(keywords))


def _with_custom(record: Record, custom: Mapping[str, Any]) -> Record:
    usable: dict[str, Any] = {
        key: value
        for key, value in custom.items()
        if isinstance(value, _CUSTOM_SHAPES.get(key, object))
    }
    usable["inferred"] = [_text(name) for name in usable.get("inferred", ())]
    usable["field_confidence"] = {
        name: value
        for name, value in usable.get("field_confidence", {}).items()
        if _is_share(value)
    }
    if not _is_share(usable.get("confidence")):
        usable["confidence"] = record.confidence
    own = Record.from_csl({"custom": usable})
    return replace(
        record,
        et_al=own.et_al or record.et_al,
        peer_reviewed=own.peer_reviewed,
        style=own.style,
        confidence=own.confidence,
        field_confidence=own.field_confidence,
        inferred=own.inferred,
        custom=own.custom,
    )


def _is_share(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value <= 1
