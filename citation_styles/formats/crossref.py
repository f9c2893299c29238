"""A work as Crossref's REST API describes it: close to CSL-JSON, with lists for most strings."""

import json
from collections.abc import Mapping
from typing import Any

from citation_styles.formats.csl_items import from_item
from citation_styles.record import Record

# The date comes first: `issued` is the earliest, which is often the year before.
_DATES = ("published-print", "issued", "published", "published-online", "posted", "approved")
_IN_A_BOOK = ("book-chapter", "book-section", "book-part", "proceedings-article")


def from_work(work: Mapping[str, Any]) -> Record:
    """The record of the `message` of /works/DOI, or of one of the `items` of a search."""
    item = {key: value for key, value in work.items() if key not in ("reference", "custom")}
    raw = json.dumps(item, ensure_ascii=False)
    item["id"] = work.get("DOI")
    item["issued"] = next((work[key] for key in _DATES if _has_year(work.get(key))), None)
    item["edition"] = work.get("edition-number")
    if work.get("type") == "journal-article":
        item.pop("editor", None)  # whoever handled the submission
    titles = work.get("container-title")
    if isinstance(titles, list) and titles:
        if work.get("type") in _IN_A_BOOK and len(titles) > 1:
            item["collection-title"], item["container-title"] = titles[0], titles[-1]
        elif work.get("type") in ("book", "monograph", "edited-book"):
            item["collection-title"] = item.pop("container-title")
    return from_item(item, raw)


def _has_year(date: object) -> bool:
    match date:
        case {"date-parts": [[int(), *_], *_]}:
            return True
    return False
