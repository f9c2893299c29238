"""The work of a replay that runs in worker processes."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from extractor.pages import hits_from_bibliography, may_hold_hits
from extractor.papers import Paper, Status
from harvester.catalogue.store.replay_notes import Notes, Reread, Role, Stored
from harvester.core import stages
from harvester.core.captures import Capture, Failure, Provenance
from harvester.core.items import Document, ListItem, PipelineItem
from harvester.core.stages import StageOptions
from harvester.core.urls import url_key
from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.evidence import read_payload
from harvester.sources.archives.reading import (
    ErrorStatus,
    Finding,
    Payload,
    Range,
    RangeReader,
    Redirect,
    Revisit,
)
from harvester.sources.archives.selection import PDF_TYPES, Content, Selection
from harvester.sources.archives.stream import Position
from harvester.sources.sites.directives import read_directives
from harvester.sources.sites.reading import full_text_of

_MAX_UNSPLIT_BYTES = 1 << 23


@dataclass(frozen=True, slots=True)
class TaskOptions:
    selection: Selection
    stages: StageOptions


@dataclass(slots=True)
class Outcome(Notes):
    """`items` are ready for the catalogue, and `problems` are captures that gave nothing."""

    items: list[PipelineItem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[Failure] = field(default_factory=list)


class RangeOutcome(NamedTuple):
    """`first` and `stop` are those of the RangeReader."""

    first: Position | None
    stop: Position
    outcome: Outcome


def harvest_range(part: Range, options: TaskOptions) -> RangeOutcome | None:
    """None if the range is too much for one task, as in a large file that was gzipped whole."""
    reader = RangeReader(part, options.selection)
    outcome = Outcome(skipped=reader.skipped)
    for finding in reader:
        if reader.stop.inner > _MAX_UNSPLIT_BYTES:
            return None
        _take(finding, outcome, options.stages)
    return RangeOutcome(reader.first, reader.stop, outcome)


def harvest_finding(finding: Finding, options: TaskOptions, given_up: str = "") -> Outcome:
    """`given_up` says why an earlier try failed: a document is then stored without being read."""
    outcome = Outcome()
    _take(finding, outcome, options.stages, given_up)
    return outcome


def harvest_again(reread: Reread, options: TaskOptions, given_up: str = "") -> Outcome:
    """The items of one stored body under each of its visits."""
    outcome = Outcome()
    try:
        content, stored = read_payload(reread.pointer, options.selection.max_bytes)
    except ArchiveError as error:
        return Outcome(problems=[error.failure])
    paper = _unread(given_up)
    for url, time in reread.visits or [(stored.url, stored.provenance.time)]:
        capture = replace(stored, provenance=Provenance(url, time, stored.provenance.warc))
        if content is Content.BIBLIOGRAPHY:
            hits = hits_from_bibliography(capture.body, url, options.stages.pages)
            noindex = read_directives(capture.robots_tags).noindex
            records = stages.read_hits(hits, options.stages)
            outcome.items.append(ListItem(capture.provenance, hits, "", records, noindex=noindex))
        elif content is Content.PAGE:
            if not given_up:
                _take_page(capture, outcome, options.stages)
        elif document := _take_document(capture, outcome, options.stages, paper):
            paper = document.paper
    return outcome


def follow_landing_page(reread: Reread, options: TaskOptions, given_up: str = "") -> Outcome:
    """A page that an entry links to leads on to its full text, as a redirect would."""
    if given_up:
        return Outcome()
    _, capture = read_payload(reread.pointer, options.selection.max_bytes)
    result = stages.read_page(capture, options.stages)
    if isinstance(result, Failure):
        return Outcome()
    document, page = result
    noindex = read_directives(capture.robots_tags, document).noindex
    target = "" if noindex else full_text_of(document, page, options.stages)
    return Outcome(redirects=[(capture.url, target)] if target else [])


def _take(finding: Finding, outcome: Outcome, options: StageOptions, given_up: str = "") -> None:
    match finding:
        case Payload():
            _take_payload(finding, outcome, options, given_up)
        case Revisit(url, time, digest, content):
            outcome.revisits.append((url, time, digest, content is not None))
        case Redirect(url, target, time):
            outcome.redirects.append((url, target))
            if time and url_key(url) != url_key(target):
                outcome.stored.append(_without_body(Role.NO_FILE, url, time))
        case ErrorStatus(url, time, status):
            role = Role.FAILED if status >= 500 or status in (408, 429) else Role.NO_FILE
            role = Role.REMOVED if status in (404, 410) else role
            outcome.stored.append(_without_body(role, url, time))
        case Failure(status="damaged"):
            outcome.failures.append(finding)
        case Failure():
            outcome.problems.append(finding)


def _without_body(role: Role, url: str, time: datetime) -> Stored:
    return Stored(role, 0, "", None, url_key(url), time.timestamp())


def _take_payload(payload: Payload, outcome: Outcome, options: StageOptions, given_up: str) -> None:
    capture, pointer = payload.capture, payload.pointer
    if capture is None:
        outcome.stored.append(
            Stored(Role.OUTSIDE, pointer.offset, pointer.record_id, payload.digest)
        )
        return
    role: Role | None = Role.BIBLIOGRAPHY
    if payload.content is Content.PAGE:
        outcome.counts["pages"] += 1
        role = None if given_up else _take_page(capture, outcome, options)
    elif payload.content is Content.DOCUMENT:
        is_pdf = capture.media_type in PDF_TYPES or capture.body.startswith(b"%PDF-")
        outcome.counts["pdfs" if is_pdf else "other_documents"] += 1
        is_stored = _take_document(capture, outcome, options, _unread(given_up))
        role = Role.DOCUMENT if is_stored else Role.NO_FILE
    if role:
        key, time = url_key(capture.url), capture.provenance.time.timestamp()
        outcome.stored.append(
            Stored(role, pointer.offset, pointer.record_id, payload.digest, key, time)
        )


def _take_page(capture: Capture, outcome: Outcome, options: StageOptions) -> Role | None:
    if not may_hold_hits(capture.body, capture.url, options.pages, capture.content_type):
        return Role.PLAIN_PAGE
    result = stages.read_page(capture, options, is_screened=True)
    if isinstance(result, Failure):
        outcome.problems.append(result)
        return None
    document, page = result
    noindex = read_directives(capture.robots_tags, document).noindex
    outcome.linked_bibliographies += () if noindex else page.bibliographies
    if not page.hits:
        return Role.PLAIN_PAGE
    records = stages.read_hits(page.hits, options)
    outcome.items.append(
        ListItem(capture.provenance, page.hits, page.title, records, page.text, noindex=noindex)
    )
    # A link labelled as the full text may lead to a landing page, too.
    links = (record.pdf or record.url for record in records if record)
    outcome.entry_links += [url for url in links if url not in ("", capture.url)]
    return Role.LIST


def _take_document(
    capture: Capture, outcome: Outcome, options: StageOptions, paper: Paper | None
) -> Document | None:
    result = stages.read_document(capture, options, paper)
    if isinstance(result, Failure):
        outcome.problems.append(result)
        return None
    result.noindex = read_directives(capture.robots_tags).noindex
    if result.entries:
        result.entries.noindex = result.noindex
    outcome.items.append(result)
    return result.document


def _unread(reason: str) -> Paper | None:
    return Paper(status=Status.ABORTED, error=reason) if reason else None
