"""From labelled stretches of text to a record."""

import re
from collections.abc import Sequence

from citation_styles.names import is_cut_short, parse_names
from citation_styles.parser import cue_words
from citation_styles.parser.containers import choose_container, tidy_container
from citation_styles.parser.dating import set_date
from citation_styles.parser.labels import Fields, Label, Segment, best_of
from citation_styles.parser.status import set_status
from citation_styles.parser.types import stated_type
from citation_styles.record import Record
from citation_styles.text.identifiers import Identifier
from citation_styles.text.tidying import tidy

_TEXT_ATTRIBUTES = {
    Label.TITLE: "title",
    Label.BOOKTITLE: "container",
    Label.JOURNAL: "container",
    Label.SERIES: "series",
    Label.VOLUME: "volume",
    Label.ISSUE: "issue",
    Label.PAGES: "pages",
    Label.PUBLISHER: "publisher",
    Label.PLACE: "place",
    Label.EDITION: "edition",
    Label.GENRE: "genre",
    Label.NUMBER: "number",
}
_PAGE_RANGE = re.compile(r"([A-Za-z]{0,2})(\d+) ?[-‐‑‒–—−~]+ ?([A-Za-z]{0,2})(\d+)")
_RANGE_IN_THOUSANDS = re.compile(r"(\d\d?),\d{3}[-–]\1,\d{3}")
_WORDED_VOLUME = re.compile(r"(?:v|\d\d?;)?(\d+)(?:\. ?J[Gg])?")
_LETTERED_VOLUME = re.compile(r"([A-E]) ?(\d+)")
_GROUP = re.compile(r"(?i)collaborat|consortium|group|team|investigators")
_WITH = re.compile(r"(?i)\b(?:with|mit|avec|con)\W*$")
_BETWEEN_NAMES = re.compile(r"[ ,;/&]*(?:and |und )?")
_NAME_ROLES = (Label.AUTHORS, Label.EDITORS, Label.TRANSLATORS)
_LONGEST_GAP_IN_NAMES = 40
_LONGEST_VOLUME_WORD = 12


def record_from_segments(
    text: str, segments: Sequence[Segment], identifiers: Sequence[Identifier]
) -> Record:
    """Its fields are as printed, until `set_type` has arranged them."""
    record = Record(raw=text)
    fields: Fields = {}
    for segment in segments:
        if not _names_helper(text, segment):
            fields.setdefault(segment.label, []).append(segment)
    choose_container(fields)
    _join_editors(text, fields)
    for label, attribute in _TEXT_ATTRIBUTES.items():
        if label in fields:
            segment = best_of(fields[label])
            setattr(record, attribute, tidy(text[segment.start : segment.end]))
            record.field_confidence[attribute] = segment.confidence
    for identifier in reversed(identifiers):
        if identifier.value:
            setattr(record, identifier.kind, identifier.value)
    _set_names(record, fields)
    _promote_editors(record, fields)
    _set_collaborations_apart(record)
    set_date(record, fields, identifiers)
    _tidy_numbers(record)
    tidy_container(record)
    _set_year_as_volume(record, fields)
    _set_series_number(record, fields)
    set_status(record, segments)
    remarks = " ".join(text[s.start : s.end] for s in fields.get(Label.OTHER, ()))
    record.type = stated_type(record, remarks, in_book=Label.BOOKTITLE in fields)
    return record


def _names_helper(text: str, segment: Segment) -> bool:
    start = segment.start
    is_later_name = segment.label is Label.AUTHORS and start > 0
    return is_later_name and bool(cue_words.HELPER_ROLE.search(text, max(start - 20, 0), start))


def _join_editors(text: str, fields: Fields) -> None:
    """In "Ash, A., Birch, B. (eds.): Title" the role is that of all the names."""
    if not (Label.AUTHORS in fields and Label.EDITORS in fields and Label.TITLE in fields):
        return
    authors, editors = fields[Label.AUTHORS][-1], fields[Label.EDITORS][0]
    is_byline = authors.end <= editors.start < fields[Label.TITLE][0].start
    if is_byline and _BETWEEN_NAMES.fullmatch(text, authors.end, editors.start):
        fields[Label.EDITORS][0] = editors._replace(start=fields.pop(Label.AUTHORS)[0].start)


def _set_names(record: Record, fields: Fields) -> None:
    text = record.raw
    for label in _NAME_ROLES:
        if not (segments := fields.get(label)):
            continue
        best = best_of(segments)
        # "Ann Ash: Title (with Bo Birch)" names its authors in two places, and a remark such as
        # an affiliation may interrupt them.
        parts = [
            segment
            for segment in segments
            if segment is best
            or _WITH.search(text, max(segment.start - 12, 0), segment.start)
            or _are_neighbours(segment, best, fields)
        ]
        names = [name for part in parts for name in parse_names(text[part.start : part.end])]
        if not text.islower():
            # A lone word in lower case is what remains of a remark.
            names = [name for name in names if name.given or not name.family.islower()]
        if names:
            setattr(record, label, list(dict.fromkeys(names)) if len(parts) > 1 else names)
            record.field_confidence[label.value] = min(part.confidence for part in parts)
        if label is Label.AUTHORS or (label is Label.EDITORS and Label.AUTHORS not in fields):
            record.et_al = any(is_cut_short(text[part.start : part.end + 2]) for part in parts)


def _are_neighbours(first: Segment, second: Segment, fields: Fields) -> bool:
    low, high = min(first.end, second.end), max(first.start, second.start)
    worded = (Label.TITLE, Label.JOURNAL, Label.BOOKTITLE, Label.DATE)
    return high - low < _LONGEST_GAP_IN_NAMES and not any(
        low <= segment.start < high for label in worded for segment in fields.get(label, ())
    )


def _promote_editors(record: Record, fields: Fields) -> None:
    """In "Ash, A. (2004) (Hg.): Title" the role stands apart from its names."""
    if record.authors and record.title and not record.editors:
        names, title = fields[Label.AUTHORS][0], fields[Label.TITLE][0]
        if cue_words.EDITOR_ROLE.search(record.raw, max(names.end - 10, 0), title.start):
            record.authors, record.editors = [], record.authors
            record.field_confidence["editors"] = record.field_confidence.pop("authors", 0.5)


def _set_collaborations_apart(record: Record) -> None:
    """A group named beside people says on whose behalf they wrote."""
    groups = [name for name in record.authors if name.literal and _GROUP.search(name.literal)]
    if groups and any(name.family for name in record.authors):
        record.authors = [name for name in record.authors if name not in groups]
        record.custom["collaboration"] = "; ".join(name.literal for name in groups)


def _tidy_numbers(record: Record) -> None:
    if match := _WORDED_VOLUME.fullmatch(record.volume):
        record.volume = match[1]
    if _RANGE_IN_THOUSANDS.fullmatch(record.pages):
        record.pages = record.pages.replace(",", "")
    if ", " in record.pages and (match := _PAGE_RANGE.search(record.pages)):
        record.pages = match[0]
    if match := _PAGE_RANGE.fullmatch(record.pages):
        prefix, first, last_prefix, last = match.groups()
        if prefix in ("p", "P", "pp") and not last_prefix:
            prefix = ""
        if not prefix and not last_prefix:
            last = first[: max(len(first) - len(last), 0)] + last
        record.pages = f"{prefix}{first}-{last_prefix}{last}"
    # Physicists write "Phys. Rev. D66" for volume 66 of Phys. Rev. D.
    if record.container.endswith(".") and (match := _LETTERED_VOLUME.fullmatch(record.volume)):
        record.container, record.volume = f"{record.container} {match[1]}", match[2]


def _set_year_as_volume(record: Record, fields: Fields) -> None:
    """Some journals number their volumes by the year, which is then printed twice."""
    dates = fields.get(Label.DATE, [])
    if record.volume or len(dates) != 2 or Label.JOURNAL not in fields:
        return
    end = fields[Label.JOURNAL][0].end
    follows = any(record.raw[end : date.start] == ", " for date in dates)
    if follows and all(record.raw[date.start : date.end] == str(record.year) for date in dates):
        record.volume = str(record.year)


def _set_series_number(record: Record, fields: Fields) -> None:
    """A number beside a series counts within it. Proceedings are cited by it as their volume."""
    if record.series and record.volume and Label.JOURNAL not in fields:
        series, volume = best_of(fields[Label.SERIES]), best_of(fields[Label.VOLUME])
        if max(volume.start - series.end, series.start - volume.end) < _LONGEST_VOLUME_WORD:
            record.series_number = record.volume
