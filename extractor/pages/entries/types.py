"""An entry's type, from its fields, its headings and its neighbours: a logistic model."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum, auto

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
from extractor.pages.entries.models import Features, TypeModel, weigh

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
_KIND_TYPES = {"talk": "speech", "poster": "speech", "supervised": "thesis"}
TYPES = (*_HEADING_TYPES.values(), "document")
CONTAINED = ("article-journal", "paper-conference", "chapter", "review-book")
_FIELDS = (
    *("container", "volume", "issue", "pages", "editors", "publisher", "place", "series"),
    *("genre", "number", "month", "isbn", "issn", "arxiv", "doi", "status", "edition"),
)
_MOST_WORDS = 20
_LONGEST_REMARK = 80
_VENUE_CUES = {
    "article-journal": cue_words.JOURNAL,
    "paper-conference": cue_words.CONFERENCE,
    "chapter": cue_words.COLLECTION,
    "book": cue_words.PUBLISHER,
    "report": cue_words.REPORT,
    "article": cue_words.PREPRINT,
}
_REMARK_CUES = {
    "thesis": cue_words.THESIS,
    "report": cue_words.REPORT,
    "review-book": cue_words.REVIEW,
}
_SOURCE_CUES = {
    "article-journal": cue_words.JOURNAL,
    "paper-conference": cue_words.CONFERENCE,
    "chapter": cue_words.COLLECTION,
    "book": cue_words.PUBLISHER,
}
_NOT_SOURCE = (Label.TITLE, Label.AUTHORS, Label.EDITORS, Label.TRANSLATORS)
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
    SECTION = auto()
    SAME_VENUE = auto()
    SAME_FORM = auto()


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
        if TYPES[best] != record.type and entry.innermost(tuple(_HEADING_TYPES)):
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
    features, votes = type_evidence(entries)
    scores = weigh(features, model.weights) + np.einsum("evt,v->et", votes, model.votes)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


def type_evidence(entries: Sequence[Draft]) -> tuple[list[Features], Floats]:
    """The features of each entry, and its votes as (entry, Vote, type)."""
    votes = np.zeros((len(entries), VOTES, len(TYPES)), np.float32)
    groups, features = defaultdict(list), []
    for index, entry in enumerate(entries):
        record, cast = entry.record, list(_votes(entry))
        for vote, name in cast:
            votes[index, vote, TYPES.index(name)] = 1
        features.append(_features(entry, cast))
        section = "\n".join(entry.hit.headings)
        form = " ".join(segment.label for segment in entry.segments)
        groups[Vote.SECTION, section].append(index)
        groups[Vote.SAME_FORM, form].append(index)
        if record.container:
            groups[Vote.SAME_VENUE, record.container].append(index)
    told = votes[:, _TELLING].max(axis=1)
    is_silent = ~told.any(axis=1, keepdims=True)
    votes[:, Vote.HEADING_ALONE] = votes[:, Vote.HEADING] * is_silent
    for (vote, _), group in groups.items():
        if len(group) > 1:
            # Where an entry's own words tell nothing, those of its like may.
            said = told[group] if vote is Vote.SAME_FORM else votes[group, Vote.FIELDS]
            shares = (said.sum(axis=0) - said) / (said.sum() + 1)
            votes[group, vote] = shares * is_silent[group]
    return features, votes


def _votes(entry: Draft) -> Iterator[tuple[Vote, str]]:
    record = entry.record
    if record.type in TYPES:
        yield Vote.FIELDS, record.type
    if record.type in ("thesis", "review-book", "article"):
        yield Vote.OUTRIGHT, record.type
    named = entry.innermost(tuple(_HEADING_TYPES))
    for key in sorted(named):
        yield Vote.MIXED_HEADING if len(named) > 1 else Vote.HEADING, _HEADING_TYPES[key]
    # "Reviews" alone are in the sciences articles that survey a field.
    if named == {"review"} and any(map(cue_words.REVIEW.search, entry.hit.headings)):
        yield from ((Vote.OUTRIGHT, "review-book"), (Vote.REMARK, "review-book"))
    yield from _votes_of_source(entry)


def _votes_of_source(entry: Draft) -> Iterator[tuple[Vote, str]]:
    """What is printed besides title and names."""
    record, text = entry.record, entry.hit.text
    parts = (text[a:b] for a, b, label, _ in entry.segments if label not in _NOT_SOURCE)
    source = " ".join(part[:_LONGEST_REMARK] for part in parts)
    known = type_of_venue(record.container) or type_of_venue(record.series or record.publisher)
    if known:
        is_part = known == "book" and record.container and not type_of_venue(record.container)
        yield (Vote.SOURCE_WORD, "chapter") if is_part else (Vote.KNOWN_VENUE, known)
    yield from ((Vote.KNOWN_ACRONYM, name) for name in sorted(types_of_acronyms(source)))
    if record.container:
        yield from _cued(Vote.VENUE_WORD, _VENUE_CUES, record.container)
    else:
        yield from _cued(Vote.REMARK, _REMARK_CUES, source)
    if not (known or (record.volume and record.issue)):
        yield from _cued(Vote.SOURCE_WORD, _SOURCE_CUES, source)


def _cued(vote: Vote, cues: Mapping[str, re.Pattern[str]], text: str) -> list[tuple[Vote, str]]:
    return [(vote, name) for name, cue in cues.items() if cue.search(text)]


def _features(entry: Draft, votes: Sequence[tuple[Vote, str]]) -> Features:
    record, text = entry.record, entry.hit.text
    present = [field for field in _FIELDS if getattr(record, field)]
    headings = sorted(entry.innermost(tuple(_HEADING_TYPES)))
    names = [
        *("always", f"stated {record.type}", f"stated {record.type} under {headings}"),
        *(f"has {field}" for field in present),
        *(f"stated {record.type} with {field}" for field in present),
        *(f"under {key}" for keys in entry.heading_keys[:2] for key in keys),
        f"fields {[field for field in present if field in _FIELDS[:6]]}",
        f"authors {min(len(record.authors), 3)}",
        f"cues {sorted({name for vote, name in votes if vote in _TELLING})}",
        *(f"{vote.name} {name}" for vote, name in votes),
        f"range {'-' in record.pages}",
        f"doi {record.doi.partition('/')[0]}",
        *_words("heading", " ".join(entry.hit.headings[-1:])),
        *_words("title", " ".join(record.title.split()[:2])),
    ]
    for start, end, label, _ in entry.segments:
        if label in (Label.JOURNAL, Label.BOOKTITLE):
            names += _signs_of_venue(text, start, end)
        if label in (Label.JOURNAL, Label.BOOKTITLE, Label.SERIES, Label.GENRE):
            names += _words("venue", text[start:end])
        elif label in (Label.PUBLISHER, Label.OTHER) and end - start < _LONGEST_REMARK:
            names += _words(label, text[start:end])
    features = dict.fromkeys(names, 1.0)
    if entry.tagging and record.container:
        journal = entry.tagging.journal
        features |= {"journal": 2 * journal, "no journal": 2 - 2 * journal}
    return features


def _signs_of_venue(text: str, start: int, end: int) -> Iterator[str]:
    is_acronym = bool(cue_words.ACRONYM.search(text, start, end))
    is_dated = bool(YEAR.search(text, start, end + 5) or _SHORT_YEAR.search(text, start, end + 4))
    yield f"acronym {is_acronym} dated {is_dated}"
    yield f"acronym {is_acronym} words {min(text.count(' ', start, end), 4)}"
    yield f"after in {fold(text[max(start - 5, 0) : start]).endswith('in')}"


def _words(field: str, text: str) -> Iterator[str]:
    for word in fold(text).split()[:_MOST_WORDS]:
        yield f"{field} {len(word) if word.isdecimal() else word[:7]}"
