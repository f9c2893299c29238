"""Whether a record agrees with the labels of its entry."""

import re

from rapidfuzz.fuzz import ratio

from citation_styles import Record
from citation_styles.names import PARTICLES
from citation_styles.names.person import EAST_ASIAN
from training.citations.alignment import Labels, plain

RIGHT_TYPES = {
    "article": ("article-journal",),
    "conference": ("paper-conference",),
    "chapter": ("chapter",),
    "book": ("book",),
    "edited": ("book",),
    "thesis": ("thesis",),
    "report": ("report", "article"),
    "review": ("review-book",),
}
"""By the label; the first is taught. The types "preprint" and "other" are not judged."""


def judge(record: Record, labels: Labels) -> dict[str, bool]:
    """A verdict for each field that the labels can tell. With all of them the record is clean."""
    kind = labels.get("type")
    verdicts = {
        "title": plain(record.title) == plain(labels["title"]),
        "authors": _are_names_right(record, labels),
        "year": record.year == labels["year"] or (not labels["year"] and "year" in record.inferred),
        "container": kind in ("preprint", "other") or _is_same_venue(record, labels),
    }
    if kind in RIGHT_TYPES:
        verdicts["type"] = record.type in RIGHT_TYPES[kind]
    if labels.get("volume"):
        verdicts["volume"] = plain(record.volume) == plain(labels["volume"])
    if len(ends := _ends(labels.get("pages") or "")) > 1:
        verdicts["pages"] = _ends(record.pages) == ends
    return verdicts


def _are_names_right(record: Record, labels: Labels) -> bool:
    """The labels leave out the page's owner, unless the entry names them."""
    names = [
        _family(name.literal or name.family + name.given * bool(EAST_ASIAN.match(name.family)))
        for name in record.authors or record.editors
    ]
    wanted = list(map(_family, labels["authors"]))
    is_inferred = not {"authors", "editors"}.isdisjoint(record.inferred)
    return _are_same(names, wanted) or (is_inferred and _are_same(names[1:], wanted))


def _are_same(names: list[str], wanted: list[str]) -> bool:
    """Labels give an East Asian name whole or only its family name."""
    return len(names) == len(wanted) and all(
        name == other or (EAST_ASIAN.match(other) and name.startswith(other))
        for name, other in zip(names, wanted, strict=True)
    )


def _family(name: str) -> str:
    words = name.split()
    while len(words) > 1 and words[0].lower() in PARTICLES:
        del words[0]
    return plain(" ".join(words))


def _is_same_venue(record: Record, labels: Labels) -> bool:
    """Labels disagree on where a venue's name ends."""
    short, long = sorted((plain(record.container), plain(labels["container"])), key=len)
    return ratio(short, long) >= 90 or (
        bool(short) and short in long and len(long) <= 2 * len(short) + 4
    )


def _ends(pages: str) -> list[str]:
    ends = list(filter(None, map(plain, re.split(r"[-‐‑‒–—−]", pages))))
    if len(ends) == 2 and "".join(ends).isdecimal():
        ends[1] = ends[0][: max(len(ends[0]) - len(ends[1]), 0)] + ends[1]
    return ends
