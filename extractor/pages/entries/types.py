"""An entry's type, from its fields, its words and its headings: a logistic model."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import lru_cache
from itertools import repeat
from math import log

import numpy as np

from citation_styles.parser import cue_words
from citation_styles.parser.labels import Label
from citation_styles.parser.references import readable
from citation_styles.parser.segments import likeliest_container
from citation_styles.parser.status import SUBMITTED
from citation_styles.parser.tagger.batch import Floats
from citation_styles.parser.tokens import tokenize
from citation_styles.parser.types import set_type
from citation_styles.parser.venues import is_publisher, type_of_venue, types_of_acronyms
from citation_styles.text.dates import YEAR
from citation_styles.text.folding import fold
from citation_styles.text.tidying import tidy
from extractor.pages.entries.draft import Draft
from extractor.pages.entries.models import Features, TypeModel

_HEADING_TYPES = {
    "article": "article-journal",
    "conference": "paper-conference",
    "chapter": "chapter",
    "book": "book",
    "thesis": "thesis",
    "report": "report",
    "review": "review-book",
    "preprint": "article",
}
_HEADING_KEYS = tuple(_HEADING_TYPES)
_KIND_TYPES = {"talk": "speech", "poster": "speech", "supervised": "thesis"}
TYPES = (*_HEADING_TYPES.values(), "document")
CONTAINED = ("article-journal", "paper-conference", "chapter", "review-book")
_FIELDS = (
    *("container", "volume", "issue", "pages", "editors", "publisher", "place", "series"),
    *("genre", "number", "month", "isbn", "issn", "arxiv", "doi", "status", "edition"),
)
_LONGEST_NAME, _LONGEST_REMARK = 150, 80
_CUES = {
    "article-journal": cue_words.JOURNAL,
    "paper-conference": cue_words.CONFERENCE,
    "chapter": cue_words.COLLECTION,
    "book": cue_words.PUBLISHER,
    "report": cue_words.REPORT,
    "article": cue_words.PREPRINT,
    "thesis": cue_words.THESIS,
    "review-book": cue_words.REVIEW,
}
_OF_SOURCE = ("article-journal", "paper-conference", "chapter", "book")
_OF_VENUE = (*_OF_SOURCE, "report", "article")
_OF_REMARK = ("thesis", "report", "review-book")
_VENUES = (Label.JOURNAL, Label.BOOKTITLE)
_NAMING = (*_VENUES, Label.SERIES, Label.GENRE)
_SOURCE = frozenset({*_NAMING, Label.PUBLISHER, Label.PLACE, Label.NUMBER, Label.OTHER})
_OPENS_REVIEW = re.compile(r"(?:Review of|Rez\.|Bespr\.) .{5,200}?[,:]")
_OPENING_QUOTES = frozenset("\"'“„‘‚«»「")
# Behind the publisher's prefix, an ISBN or the first letters tell books from journals.
_DOI_KIND = re.compile(r"(10\.\d{4,5})(?:/|%2F)(978|[^\W\d]{0,2})")
_ACRONYM = re.compile(r"[A-Z][a-z]{0,5}[A-Z]")
_SHORT_YEAR = re.compile(r"['’‘`] ?\d\d\b|-\d\d$")


class Vote(IntEnum):
    """Who speaks for a type. Each has one weight, whatever the type, so rare types gain too."""

    FIELDS = 0
    OUTRIGHT = auto()
    HEADING = auto()
    MIXED_HEADING = auto()
    VENUE_WORD = auto()
    REMARK = auto()
    SOURCE_WORD = auto()
    KNOWN_VENUE = auto()
    KNOWN_ACRONYM = auto()
    HEADING_ALONE = auto()
    SIDE_REMARK = auto()
    TAGGER = auto()


VOTES = len(Vote)
_TELLING = [Vote.VENUE_WORD, Vote.REMARK, Vote.KNOWN_VENUE, Vote.KNOWN_ACRONYM]


def set_types(entries: Sequence[Draft], model: TypeModel) -> None:
    printed = [entry for entry in entries if entry.tagging and entry.record.title]
    for entry, chances in zip(printed, _chances(printed, model) if printed else (), strict=True):
        record = entry.record
        # "document" says nothing, so it must be likelier than all the others together.
        best = -1 if chances[-1] > 0.5 else chances[:-1].argmax()
        is_on_server = record.type == "article" and record.container
        if record.type == "dataset" or is_on_server or record.status == SUBMITTED:
            set_type(record, record.type)
            continue
        if TYPES[best] != record.type and entry.innermost(_HEADING_KEYS):
            record.inferred.append("type")
        if TYPES[best] in CONTAINED and not record.container:
            _find_container(entry)
        set_type(record, TYPES[best])
        record.field_confidence["type"] = float(chances[best])
    for entry in entries:
        if kind := entry.hit.kind:
            entry.record.type, entry.record.custom["kind"] = _KIND_TYPES.get(kind, kind), kind


def _find_container(entry: Draft) -> None:
    record, text, tagging = entry.record, readable(entry.hit.text), entry.tagging
    found = tagging and likeliest_container(
        text, tokenize(text), tagging.labels, tagging.containers
    )
    name = tidy(text[found.start : found.end]) if found else ""
    if found and len(name) > 1 and not name.isdecimal() and not is_publisher(name):
        record.container, record.field_confidence["container"] = name, found.confidence
        for field in ("publisher", "series", "genre", "place"):
            if getattr(record, field) in name:
                setattr(record, field, "")
                record.field_confidence.pop(field, None)


def _chances(entries: Sequence[Draft], model: TypeModel) -> Floats:
    scores = model.scores(*type_evidence(entries))
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


def type_evidence(entries: Sequence[Draft]) -> tuple[list[Features], Floats]:
    """The features of each entry, and its votes as (entry, Vote, type)."""
    votes = np.zeros((len(entries), VOTES, len(TYPES)), np.float32)
    features = []
    for index, entry in enumerate(entries):
        cast = list(_votes(entry))
        for vote, name in cast:
            votes[index, vote, TYPES.index(name)] = 1
        features.append(_features(entry, cast))
        if entry.tagging and entry.record.container:
            journal = min(max(entry.tagging.journal, 0.002), 0.998)
            votes[index, Vote.TAGGER, 0] = log(journal / (1 - journal)) / 3
    is_silent = ~votes[:, _TELLING].max(axis=1).any(axis=1, keepdims=True)
    votes[:, Vote.HEADING_ALONE] = votes[:, Vote.HEADING] * is_silent
    return features, votes


def _votes(entry: Draft) -> Iterator[tuple[Vote, str]]:
    record = entry.record
    if record.type in TYPES:
        yield Vote.FIELDS, record.type
    if record.type in ("thesis", "review-book", "article"):
        yield Vote.OUTRIGHT, record.type
    named = entry.innermost(_HEADING_KEYS)
    for key in sorted(named):
        yield Vote.MIXED_HEADING if len(named) > 1 else Vote.HEADING, _HEADING_TYPES[key]
    # "Reviews" alone are in the sciences articles that survey a field.
    if named == {"review"} and any(map(cue_words.REVIEW.search, entry.hit.headings)):
        yield from ((Vote.OUTRIGHT, "review-book"), (Vote.REMARK, "review-book"))
    yield from _votes_of_source(entry)


def _votes_of_source(entry: Draft) -> Iterator[tuple[Vote, str]]:
    """What is printed besides title and names."""
    record, text = entry.record, entry.hit.text
    parts = [text[a:b][:_LONGEST_REMARK] for a, b, label, _ in entry.segments if label in _SOURCE]
    known = type_of_venue(record.container) or type_of_venue(record.series or record.publisher)
    if known:
        is_part = known == "book" and record.container and not type_of_venue(record.container)
        yield (Vote.SOURCE_WORD, "chapter") if is_part else (Vote.KNOWN_VENUE, known)
    yield from ((Vote.KNOWN_ACRONYM, name) for name in sorted(types_of_acronyms(" ".join(parts))))
    if _OPENS_REVIEW.search(text):
        yield Vote.SIDE_REMARK, "review-book"
    if record.container:
        yield from _cued(Vote.VENUE_WORD, _OF_VENUE, [record.container[:_LONGEST_NAME]])
        yield from _cued(Vote.SIDE_REMARK, _OF_REMARK, [record.genre[:_LONGEST_REMARK]])
    else:
        yield from _cued(Vote.REMARK, _OF_REMARK, parts)
    if not (known or (record.volume and record.issue)):
        yield from _cued(Vote.SOURCE_WORD, _OF_SOURCE, parts)


def _cued(vote: Vote, types: Sequence[str], texts: Sequence[str]) -> list[tuple[Vote, str]]:
    return [(vote, name) for name in types if any(map(_has_cue, texts, repeat(name)))]


@lru_cache(maxsize=20_000)
def _has_cue(text: str, name: str) -> bool:
    """Searching is slow, and lists name the same venues and publishers again and again."""
    return bool(_CUES[name].search(text))


def _features(entry: Draft, votes: Sequence[tuple[Vote, str]]) -> Features:
    record, text, stated = entry.record, entry.hit.text, entry.record.type
    present = [field for field in _FIELDS if getattr(record, field)]
    headings = sorted(entry.innermost(_HEADING_KEYS))
    names = [
        *("always", f"stated {stated}"),
        f"stated {stated} under {headings}",
        f"years {len(set(YEAR.findall(text))) > 1} under {headings}",
        *[f"has {field}" for field in present],
        *[f"under {key}" for keys in entry.heading_keys[:2] for key in keys],
        f"fields {[field for field in present if field in _FIELDS[:6]]}",
        f"authors {min(len(record.authors), 3)}",
        f"cues {sorted({name for vote, name in votes if vote in _TELLING})}",
        *[f"{vote} {name}" for vote, name in votes],
        f"range {'-' in record.pages} {bool(record.container)}",
        *_words("heading", " ".join(entry.hit.headings[-1:])),
        *_words("title", " ".join(record.title.split(maxsplit=2)[:2])),
    ]
    if doi := _DOI_KIND.search(" ".join([record.doi, *[link.url for link in entry.hit.links]])):
        names += f"doi {doi[1]}", f"doi {doi[1]} {doi[2].lower()}", f"doi {doi[2].isdigit()}"
    for start, end, label, _ in entry.segments:
        if label in _VENUES:
            names += _signs_of_venue(text, start, end)
        if label in _NAMING:
            names += _words("venue", text[start:end])
        elif label in (Label.PUBLISHER, Label.OTHER) and end - start < _LONGEST_REMARK:
            names += _words(label, text[start:end])
        elif label is Label.TITLE:
            is_italic = (start, "italic") in [(span.start, span.kind) for span in entry.hit.spans]
            is_quoted = text[max(start - 2, 0) : start].strip()[-1:] in _OPENING_QUOTES
            names.append(f"title {is_italic} {is_quoted} {bool(record.container)}")
    return dict.fromkeys(names)


def _signs_of_venue(text: str, start: int, end: int) -> Iterator[str]:
    is_acronym = bool(_ACRONYM.search(text, start, end))
    is_dated = bool(YEAR.search(text, start, end + 5))
    yield f"short year {bool(_SHORT_YEAR.search(text, start, end + 4))}"
    yield f"acronym {is_acronym} dated {is_dated}"
    yield f"acronym {is_acronym} words {min(text.count(' ', start, end), 4)}"
    yield f"after in {fold(text[max(start - 5, 0) : start]).endswith('in')}"


def _words(field: str, text: str) -> list[str]:
    """Their beginnings, and the end of a compound or of an East Asian phrase."""
    words = fold(text[:_LONGEST_NAME]).split()
    return [
        *[f"{field} {len(word) if word.isdecimal() else word[:7]}" for word in words],
        *[f"{field} -{word[-6:]}" for word in words if len(word) > 11],
        *[f"{field} -{word[-size:]}" for word in words if word > "\u3040" for size in (1, 2, 3)],
    ]
