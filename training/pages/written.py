"""Invented pages, model-written and model-labelled: `written/LANGUAGE-name.html`.

Their labels are marks in the HTML, which are removed before a page is read:

    [[article]][[a Quiroz]], Ana ([[y 2021]]): [[t Tariffs and Teeth]]. [[c Kyklos]] [[v 74]]

An entry opens with its type, or with its kind if it is no own publication, and then with its year
if only a heading prints that: `[[talk 2019]]`. The fields are verbatim, as in the corpus.
"""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import Any

from extractor.pages.lists.network import KINDS

FOLDER = Path(__file__).with_name("written")

_TYPES = (
    *("article", "conference", "chapter", "book", "edited"),
    *("thesis", "report", "review", "preprint", "other"),
)
_FIELDS = {"t": "title", "y": "year", "c": "container", "v": "volume", "p": "pages"}
_MARK = re.compile(r"\[\[(?:([atycvp]) (.+?)|([a-z]{4,})(?: (\d{4}))?)\]\]", re.DOTALL)
_TAG = re.compile(r"<(br)?[^<>]*>", re.IGNORECASE)


def written_pages() -> Iterator[tuple[str, bytes, dict[str, Any]]]:
    for path in sorted(FOLDER.glob("*.html")):
        try:
            body, labels = read_marked(path.read_text("utf-8"))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        language = path.stem.partition("-")[0]
        yield path.stem, body, {"site": path.stem, "language": language, **labels}


def read_marked(marked: str) -> tuple[bytes, dict[str, Any]]:
    """The page without marks, and its labels. `others` holds what is cited but no `entries`."""
    cited: list[dict[str, Any]] = []
    for field, value, kind, year in _MARK.findall(marked):
        if kind in (*_TYPES, *KINDS[1:]):
            empty = dict.fromkeys(_FIELDS.values())
            cited.append(empty | {"authors": [], "type": kind, "year": year or None})
        elif kind or not cited:
            raise ValueError(f"[[{kind or field}]] opens no entry")
        elif field == "a":
            cited[-1]["authors"].append(_text(value))
        else:
            cited[-1][_FIELDS[field]] = _text(value)
    if not all(entry["title"] for entry in cited):
        raise ValueError("an entry has no title")
    for entry in cited:
        printed = re.search(r"\d{4}", entry["year"] or "")
        entry["year"] = printed and int(printed[0])
    labels = {
        "entries": [entry for entry in cited if entry["type"] in _TYPES],
        "others": [entry for entry in cited if entry["type"] not in _TYPES],
        "ignore": [],
    }
    return _MARK.sub(r"\2", marked).encode(), labels


def _text(html: str) -> str:
    return " ".join(unescape(_TAG.sub(lambda tag: " " if tag[1] else "", html)).split())
