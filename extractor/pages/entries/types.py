"""An entry's type, from its fields, its headings and its neighbours: a logistic model."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from citation_styles.parser import cue_words
from citation_styles.parser.labels import Label
from citation_styles.parser.references import readable
from citation_styles.parser.segments import likeliest_container
from citation_styles.parser.status import SUBMITTED
from citation_styles.parser.tagger.batch import Floats
from citation_styles.parser.tokens import tokenize
from citation_styles.parser.types import set_type
from citation_styles.text.dates import YEAR
from citation_styles.text.folding import fold
from citation_styles.text.tidying import tidy
from extractor.pages.entries.entry import Entry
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
VOTES = 8
_FIELDS = (
    *("container", "volume", "issue", "pages", "editors", "publisher", "place", "series"),
    *("genre", "number", "month", "isbn", "issn", "arxiv", "doi", "status", "edition"),
)
_MOST_WORDS = 20
_LONGEST_REMARK = 80
_VENUE_CUES = {
    "article-journal": cue_words.JOURNAL,
    "paper-conference": cue_words.CONFERENCE,
    "report": cue_words.REPORT,
    "article": cue_words.PREPRINT,
}
_REMARK_CUES = {
    "thesis": cue_words.THESIS,
    "report": cue_words.REPORT,
    "review-book": cue_words.REVIEW,
}
_SHORT_YEAR = re.compile(r"['’‘`] ?\d\d\b|-\d\d$")


def set_types(entries: Sequence[Entry], model: TypeModel) -> None:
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


def _find_container(entry: Entry) -> None:
    record, text, tagging = entry.record, readable(entry.hit.text), entry.tagging
    found = tagging and likeliest_container(
        text, tokenize(text), tagging.labels, tagging.containers
    )
    if found and len(name := tidy(text[found.start : found.end])) > 1 and not name.isdecimal():
        record.container, record.field_confidence["container"] = name, found.confidence
        for field in ("publisher", "series", "genre", "place"):
            if getattr(record, field) in name:
                setattr(record, field, "")
                record.field_confidence.pop(field, None)


def _chances(entries: Sequence[Entry], model: TypeModel) -> Floats:
    scores = weigh(list(map(type_features, entries)), model.weights)
    scores += np.einsum("evt,v->et", type_votes(entries), model.votes)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


def type_votes(entries: Sequence[Entry]) -> Floats:
    """(entry, VOTES, type): what the entry, its headings and the entries like it speak for."""
    votes = np.zeros((len(entries), VOTES, len(TYPES)), np.float32)
    sections, venues = defaultdict(list), defaultdict(list)
    for index, entry in enumerate(entries):
        record = entry.record
        if record.type in TYPES:
            is_said = record.type in ("thesis", "review-book", "article")
            votes[index, : 1 + is_said, TYPES.index(record.type)] = 1
        named = entry.innermost(tuple(_HEADING_TYPES))
        for key in named:
            votes[index, 2 + (len(named) > 1), TYPES.index(_HEADING_TYPES[key])] = 1
        for vote, name in _cues(entry):
            votes[index, vote, TYPES.index(name)] = 1
        sections[tuple(entry.hit.headings)].append(index)
        if record.container:
            venues[record.container].append(index)
    for vote, groups in ((4, sections), (5, venues)):
        for group in groups.values():
            if len(group) > 1:
                votes[group, vote] = (votes[group, 0].sum(axis=0) - votes[group, 0]) / len(group)
    return votes


def _cues(entry: Entry) -> Iterator[tuple[int, str]]:
    """The types that words of the venue, the remarks and the headings name, each with its vote."""
    record, text = entry.record, entry.hit.text
    yield from ((6, name) for name, cue in _VENUE_CUES.items() if cue.search(record.container))
    if not record.container:
        remarks = [text[a:b] for a, b, label, _ in entry.segments if label is Label.OTHER]
        said = " ".join((record.genre, record.series, *(r[:_LONGEST_REMARK] for r in remarks)))
        yield from ((7, name) for name, cue in _REMARK_CUES.items() if cue.search(said))
    if entry.innermost(tuple(_HEADING_TYPES)) == {"review"} and any(
        map(cue_words.REVIEW.search, entry.hit.headings)
    ):
        # "Reviews" alone are in the sciences articles that survey a field.
        yield from ((1, "review-book"), (7, "review-book"))


def type_features(entry: Entry) -> Features:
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
        f"cues {[name for _, name in _cues(entry)]}",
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
