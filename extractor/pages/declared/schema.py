"""schema.org descriptions of scholarly works, in JSON-LD or as microdata."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from citation_styles import Record
from extractor.pages.declared.fields import record_from

# "Article" and "CreativeWork" are left out: every blog post is one.
TYPES = {
    "ScholarlyArticle": "article-journal",
    "MedicalScholarlyArticle": "article-journal",
    "Thesis": "thesis",
    "Chapter": "chapter",
    "Book": "book",
    "Report": "report",
}
_SOURCES = {
    "title": ("headline", "name"),
    "authors": ("author", "creator"),
    "editors": ("editor",),
    "date": ("datePublished",),
    "container": ("isPartOf",),
    "volume": ("volumeNumber",),
    "issue": ("issueNumber",),
    "pages": ("pagination",),
    "first_page": ("pageStart",),
    "last_page": ("pageEnd",),
    "publisher": ("publisher",),
    "isbn": ("isbn",),
    "abstract": ("abstract",),
    "keywords": ("keywords",),
    "pdf": ("encoding", "associatedMedia"),
}
_OTHER_PEOPLES_WORKS = frozenset({"citation", "isPartOf", "itemReviewed", "mentions", "about"})
_MAX_DEPTH = 8


def schema_works(tree: LexborHTMLParser) -> list[Record]:
    items = [item for script in tree.tags("script") for item in _json_items(script)]
    items += [
        _microdata(node, 0)
        for node in tree.css("[itemtype]")
        if _type_of(node.attrs.get("itemtype"))
        and node.attrs.get("itemprop") not in _OTHER_PEOPLES_WORKS
    ]
    records = map(_record, items)
    return [record for record in records if record.title and (record.authors or record.editors)]


def _type_of(value: Any) -> str:
    names = (str(name).rpartition("/")[2] for name in _listed(value))
    return next((TYPES[name] for name in names if name in TYPES), "")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _json_items(script: LexborNode) -> Iterator[dict[str, Any]]:
    if script.attrs.get("type") == "application/ld+json":
        try:
            data = json.loads(script.text(), strict=False)
        except (ValueError, RecursionError):
            return
        yield from _works_in(data, 0)


def _works_in(data: Any, depth: int) -> Iterator[dict[str, Any]]:
    for item in _listed(data) if depth < _MAX_DEPTH else ():
        if isinstance(item, dict) and _type_of(item.get("@type")):
            yield item
        elif isinstance(item, dict):
            for key in item:
                if key not in _OTHER_PEOPLES_WORKS:
                    yield from _works_in(item[key], depth + 1)


def _microdata(scope: LexborNode, depth: int) -> dict[str, Any]:
    item: dict[str, list[Any]] = defaultdict(list)
    item["@type"].append(scope.attrs.get("itemtype"))
    waiting = list(scope.iter())[::-1] if depth < _MAX_DEPTH else []
    while waiting:
        node = waiting.pop()
        attributes = node.attributes if node.is_element_node else {}
        is_scope = "itemscope" in attributes
        for name in (attributes.get("itemprop") or "").split():
            item[name].append(_microdata(node, depth + 1) if is_scope else _value(node, name))
        if not is_scope:
            waiting += list(node.iter())[::-1]
    return item


def _value(node: LexborNode, name: str) -> str:
    attributes = node.attributes
    is_address = name in ("url", "sameAs", "contentUrl")
    stated = attributes.get("content") or attributes.get("datetime")
    return stated or (is_address and attributes.get("href")) or node.text()


def _record(item: dict[str, Any]) -> Record:
    merged = dict(item)
    # An article is part of an issue, which is part of a volume, which is part of a journal.
    for _ in range(3):
        whole = next(iter(_listed(merged.get("isPartOf"))), None)
        if isinstance(whole, dict):
            merged |= {key: whole[key] for key in ("issueNumber", "volumeNumber") if key in whole}
            merged["isPartOf"] = whole.get("isPartOf", whole)
    values = {key: list(filter(None, map(_text, _listed(value)))) for key, value in merged.items()}
    links = [link for key in ("identifier", "sameAs", "url") for link in values.get(key, ())]
    links = [f"doi:{link}" if link.startswith("10.") else link for link in links]
    return record_from(values, _SOURCES, _type_of(item["@type"]), links)


def _text(value: Any) -> str:
    if not isinstance(value, dict):
        return str(value).strip() if isinstance(value, str | int) else ""

    def field(key: str) -> str:
        return next((part.strip() for part in _listed(value.get(key)) if isinstance(part, str)), "")

    if field("familyName"):
        return f"{field('familyName')}, {field('givenName')}"
    return field("contentUrl") or field("value") or field("name")
