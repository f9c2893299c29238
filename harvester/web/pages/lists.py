"""The queue of lists, one list as it was captured, and what its corrections would teach."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from extractor.pages import TextLine
from harvester.catalogue.query import list_review
from harvester.catalogue.query.list_review import ListContents
from harvester.catalogue.query.lists import list_standing
from harvester.catalogue.query.overview import queue_lengths
from harvester.catalogue.query.sent import sent_among
from harvester.catalogue.review.corrections import WORK_TYPES
from harvester.catalogue.review.history import actions_on_list
from harvester.catalogue.review.list_decisions import SECTION_FIELDS, preview_lesson
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.core.workers.pool import WorkerError
from harvester.web.captured_page import Block, blocks_of, in_stretches, read_lines
from harvester.web.pages.deciding import recall_action
from harvester.web.pages.listing import PAGE_SIZE, Offset, Paging
from harvester.web.pages.queue import waits_of
from harvester.web.presenting import field_rows
from harvester.web.rendering import render
from harvester.web.services import Services, Shared

router = APIRouter(prefix="/review", dependencies=[Depends(recall_action)])


def _contents(services: Shared, url: Annotated[str, Query(max_length=8000)]) -> ListContents:
    if contents := list_review.list_contents(services.catalogue, url):
        return contents
    raise HTTPException(404)


Listed = Annotated[ListContents, Depends(_contents)]


@router.get("/lists")
def lists(request: Request, services: Shared, offset: Offset = 0, unit: str = "") -> Response:
    total = list_review.count_waiting_lists(services.catalogue, unit)
    paging = Paging.within(offset, total)
    found = list_review.waiting_lists(services.catalogue, paging.offset, PAGE_SIZE, unit)
    lengths = queue_lengths(services.catalogue)
    return render(request, "lists.html", lists=found, paging=paging, lengths=lengths, unit=unit)


@router.get("/list")
def one_list(request: Request, services: Shared, listed: Listed) -> Response:
    catalogue, blocks = services.catalogue, page_blocks(services, listed)
    works = {entry.work.id: entry.work for entry in listed.entries if entry.work}
    sent = sent_among(catalogue, works)
    undecided = [w for w in works.values() if w.status is WorkStatus.NEW and not w.held]
    waiting = [work for work in undecided if work.id not in sent]
    doubts = {w.id: [row.name for row in field_rows(w.record) if row.doubt] for w in waiting}
    waits = waits_of(services, waiting)
    return render(
        request,
        "list.html",
        listed=listed,
        stretches=in_stretches(blocks),
        has_page=not all(block.entry for block in blocks),
        standing=list_standing(catalogue, listed.url),
        sections=_sections(listed),
        section_fields=[name for name in SECTION_FIELDS if name != "type"],
        types=WORK_TYPES,
        sent=sent,
        waiting=len(waiting),
        waits=waits,
        doubts=doubts,
        doubtful=[e for e in listed.entries if not e.work or e.work.id in waits],
        lesson=preview_lesson(catalogue, listed.url),
        actions=actions_on_list(catalogue, listed.url),
    )


@router.get("/list/cut")
def cut_form(request: Request, listed: Listed, entry: str) -> Response:
    found = (sighting for sighting, _ in listed.entries if sighting.key == entry)
    if not (sighting := next(found, None)):
        raise HTTPException(404)
    return render(
        request, "cut.html", listed=listed, sighting=sighting, text=sighting.text, problem=""
    )


@router.get("/list/teach")
def lesson(request: Request, services: Shared, listed: Listed) -> Response:
    preview = preview_lesson(services.catalogue, listed.url)
    return render(request, "teach.html", listed=listed, lesson=preview)


def page_blocks(services: Services, listed: ListContents) -> list[Block]:
    """Without its capture, which may have expired, a page has only its entries."""
    lines: list[TextLine] = []
    if pointer := next((s.provenance.warc for s, _ in listed.entries if s.provenance.warc), None):
        try:
            lines = services.pool.submit(read_lines, pointer).result()
        except (WorkerError, OSError):
            lines = []
    exclusions = load_exclusions(services.catalogue)
    blocks = blocks_of(lines, listed.entries)
    return [block for block in blocks if block.entry or not exclusions.is_named_in(block.text.text)]


def _sections(listed: ListContents) -> dict[tuple[str, ...], int]:
    """How many entries stand under each chain of headings, but for those above them all."""
    chains = [sighting.hit.headings for sighting, _ in listed.entries if sighting.hit]
    shared = set.intersection(*map(set, chains)) if chains else set()
    own = ([heading for heading in chain if heading not in shared] for chain in chains)
    return Counter(tuple(chain[:depth]) for chain in own for depth in range(1, len(chain) + 1))
