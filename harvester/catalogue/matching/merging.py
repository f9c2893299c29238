"""One record from many: each field from its most credible record, and never a blend of two."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from typing import Any

from citation_styles.record import FIELDS, ROLES, Record
from citation_styles.text.folding import fold_umlauts
from citation_styles.text.identifiers import normalize_doi
from harvester.catalogue.matching.completion import (
    COMPLETES,
    Completes,
    fullest_names,
    without_byline,
)
from harvester.catalogue.matching.telling_words import first_number
from harvester.catalogue.matching.venues import (
    Agreement,
    Kind,
    match_venues,
    read_kind,
    read_venue,
    states_kind,
)

# Each further witness adds this share of the one before: lists are copied from each other, so
# no number of them should outvote a source that weighs more than twice as much.
_ECHO = 0.5
# A value that a parser was less sure of than this is not trusted to complete another.
_SURE = 0.5
# These make sense only beside the venue that they were given with.
_PLACEMENT = ("type", "volume", "issue", "pages", "series", "series_number", "issn")
_DEPENDENT = {*_PLACEMENT, "publisher", "month", "day", "place", "et_al", "license", "status"}
# Fields on which others depend are chosen first.
_ORDER = tuple(dict.fromkeys(("title", "container", "year", "volume", "pdf", *FIELDS)))
# The fields that a record's confidence is about.
ESSENTIALS = ("title", "authors", "year", "type", "container", "volume", "pages")
_values = attrgetter(*_ORDER)
_essentials = attrgetter(*ESSENTIALS)
_credibility = attrgetter("credibility")
_FLAW = re.compile(r"(?:…|\.\.\.)\W*$|&#?\w+;|\ufffd|\w\?\w|Ã.")


@dataclass(slots=True)
class _Claim:
    """What one record says about one field."""

    index: int
    value: Any
    confidence: float
    credibility: float


def merge_records(
    records: Sequence[Record], weights: Sequence[float] | None = None
) -> tuple[Record, dict[str, int]]:
    """The merged record, and for each of its fields the position of the record that gave it.

    `weights` says how far each record's source is trusted, relative to the others.
    """
    weights = weights or [1.0] * len(records)
    records = _without_bylines(records)
    merged = Record()
    origins: dict[str, int] = {}
    columns = list(zip(*map(_values, records), strict=True))
    for name, values in compress(zip(_ORDER, columns, strict=True), map(any, columns)):
        eligible = list(compress(range(len(records)), values))
        if name in _DEPENDENT:
            eligible = [index for index in eligible if _fits(records[index], name, merged)]
        if eligible:
            index = (
                eligible[0]
                if len(eligible) == 1
                else _most_credible(name, eligible, records, weights)
            )
            origins[name] = index
            _take(name, records[index], merged)

    for role in ROLES if len(records) > 1 else ():
        if names := getattr(merged, role):
            printed = (name for record in records for name in getattr(record, role))
            setattr(merged, role, fullest_names(names, printed))

    main = records[origins.get("title", 0)]
    merged.id, merged.raw, merged.style = main.id, main.raw, main.style
    merged.custom = dict(main.custom)
    merged.confidence = _merged_confidence(merged, records, origins)
    return merged, origins


def _without_bylines(records: Sequence[Record]) -> Sequence[Record]:
    titles = {record.title for record in records if record.title}
    if len(titles) < 2:
        return records
    names = list({name for record in records for name in record.authors + record.editors})
    plain = {title: without_byline(title, titles, names) for title in titles}
    shortened = {title: other for title, other in plain.items() if other != title}
    return [replace(r, title=shortened[r.title]) if r.title in shortened else r for r in records]


def _fits(record: Record, name: str, merged: Record) -> bool:
    """Whether the record's value can stand beside those already chosen."""
    if name in _PLACEMENT and not _is_same_venue(record, merged):
        return False
    match name:
        case "type" | "publisher" if (
            not record.container and record.publisher == merged.container != ""
        ):
            return False  # a journal, misread as a book's publisher
        case "type":
            return record.type != "document"
        case "month" | "day":
            return record.year == merged.year and merged.month in (None, record.month)
        case "issue" | "pages" if record.volume and merged.volume:
            return first_number(record.volume) == first_number(merged.volume)
        case "place" if record.publisher:
            return _is_same_name(record.publisher, merged.publisher)
        case "et_al":
            return (record.authors or record.editors) == (merged.authors or merged.editors)
        case "license":
            return record.pdf in ("", merged.pdf)
        case "status":
            return bool(record.pages) or not merged.pages  # no longer "to appear"
    return True


def _is_same_venue(record: Record, merged: Record) -> bool:
    if record.container == merged.container:
        return True
    if read_kind(record) is Kind.PREPRINT and merged.container:
        return read_kind(merged) is Kind.PREPRINT
    is_same_volume = bool(record.volume) and record.volume == merged.volume
    return is_same_volume or _is_same_name(record.container, merged.container)


def _is_same_name(a: str, b: str) -> bool:
    return a == b or match_venues(read_venue(a), read_venue(b)) is not Agreement.CONFLICT


def _take(name: str, source: Record, merged: Record) -> None:
    value = getattr(source, name)
    if name == "doi":
        value = normalize_doi(value) or value
    setattr(merged, name, value.copy() if isinstance(value, list) else value)
    if name in source.inferred:
        merged.inferred.append(name)
    if name in source.field_confidence:
        merged.field_confidence[name] = source.field_confidence[name]


def _most_credible(
    name: str, eligible: list[int], records: Sequence[Record], weights: Sequence[float]
) -> int:
    printed = [index for index in eligible if name not in records[index].inferred]
    final = printed
    if name == "year":  # One that goes with "to appear" is a forecast.
        final = [index for index in printed if not records[index].status]
    elif name == "type":
        final = [index for index in printed if states_kind(records[index])]
    claims, do_agree = [], True
    for index in final or printed or eligible:
        record = records[index]
        confidence = record.field_confidence.get(name, record.confidence or 1.0)
        claims.append(_Claim(index, getattr(record, name), confidence, weights[index] * confidence))
        do_agree = do_agree and claims[-1].value == claims[0].value
    if do_agree:
        return max(claims, key=_credibility).index
    return _best_supported(claims, COMPLETES.get(name)).index


def _best_supported(claims: list[_Claim], completes: Completes | None) -> _Claim:
    readings: defaultdict[str, list[_Claim]] = defaultdict(list)
    for claim in claims:
        readings[_reading(claim.value)].append(claim)
    best_claims = [
        max(alike, key=_presentation) if alike[1:] else alike[0] for alike in readings.values()
    ]
    if len(best_claims) == 1:
        return best_claims[0]

    def standing(claim: _Claim) -> tuple[float, int, str]:
        """A value is borne out by those that equal it, and by those that are part of it."""
        witnesses = [
            witness.credibility
            for other, alike in zip(best_claims, readings.values(), strict=True)
            if other is claim
            or (completes and claim.confidence >= _SURE and completes(claim.value, other.value))
            for witness in alike
        ]
        witnesses.sort(reverse=True)
        support = sum(credibility * _ECHO**rank for rank, credibility in enumerate(witnesses))
        text = _text(claim.value)
        return support * (_ECHO if _FLAW.search(text) else 1), len(text), text

    return max(best_claims, key=standing)


def _text(value: Any) -> str:
    return "; ".join(map(str, value)) if isinstance(value, list) else str(value)


def _reading(value: Any) -> str:
    return _folded(_text(value))


@lru_cache(maxsize=256)
def _folded(text: str) -> str:
    return text if len(text) > 1000 else fold_umlauts(text).replace(" ", "")


def _presentation(claim: _Claim) -> tuple[bool, bool, int, float, str]:
    """Among spellings of one value: undamaged, not in capitals, with its accents, credible."""
    text = _text(claim.value)
    accents = 0 if text.isascii() else sum(c.isalpha() and not c.isascii() for c in text)
    is_mixed_case = not text.isupper() and not text.islower()
    return not _FLAW.search(text), is_mixed_case, accents, claim.credibility, text


def _merged_confidence(merged: Record, records: Sequence[Record], origins: dict[str, int]) -> float:
    """That of the best record that says it all, or else of the weakest that gave a part.

    Agreement adds nothing: one reader errs alike on every list that prints a work.
    """
    if len(records) == 1:
        return records[0].confidence
    whole = [record for record in records if _has_essentials_of(merged, record)]
    if whole:
        return max(record.confidence for record in whole)
    givers = [records[origins[name]] for name in ESSENTIALS if name in origins]
    return min(record.confidence for record in givers or records)


def _has_essentials_of(merged: Record, record: Record) -> bool:
    pairs = zip(_essentials(merged), _essentials(record), strict=True)
    return all(a == b or _reading(a or "") == _reading(b or "") for a, b in pairs)
