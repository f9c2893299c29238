"""The queue of undecided works."""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from harvester.catalogue.query.browsing import count_found, found_revisions
from harvester.catalogue.query.overview import queue_lengths
from harvester.catalogue.query.sent import sent_among
from harvester.catalogue.query.works import Work, get_work
from harvester.catalogue.schema.works import WorkStatus
from harvester.delivery import Wait, WaitReason
from harvester.web.facets import Choice
from harvester.web.filters import Filters
from harvester.web.pages.deciding import MAX_WORKS_AT_ONCE, recall_action
from harvester.web.pages.listing import listing_values
from harvester.web.rendering import render
from harvester.web.services import Services, Shared

router = APIRouter(prefix="/review", dependencies=[Depends(recall_action)])

_JUDGED_FOR_A_FACET = 1000
# Judging more, even in the background, would slow every other page for minutes.
_MOST_FOR_A_FACET = 10_000


class QueueFilters(Filters):
    waiting: str = Field(default="", pattern=r"^[a-z-]{0,40}$")

    @property
    def fixed(self) -> dict[str, Any]:
        """What the archive has, or was sent, is shown only when it is asked for."""
        return {"status": "new"} | {n: False for n in ("held", "sent") if not getattr(self, n)}


Chosen = Annotated[QueueFilters, Query()]


@router.get("")
def queue(request: Request, services: Shared, filters: Chosen) -> Response:
    values = _queue_values(request, services, filters)
    works, last = values["works"], getattr(request.state, "action", None)
    # A correction or an undo may move its work to another page. It stays in sight once more.
    is_about_one = last is not None and last.size == 1 and "url" not in last.details
    moved = last.subject.id if last and is_about_one and last.status == WorkStatus.NEW else ""
    if moved and all(work.id != moved for work in works):
        works.insert(0, get_work(services.catalogue, moved))
        values["sent"] |= sent_among(services.catalogue, [works[0].id])
    delivered = filters.model_copy(update=filters.fixed | {"sent": True, "held": None})
    return render(
        request,
        "queue.html",
        waits=waits_of(services, works),
        lengths=queue_lengths(services.catalogue),
        delivered=count_found(services.catalogue, delivered.to_search(services.config)),
        **values,
    )


@router.get("/works/{work_id}")
def one_work(request: Request, services: Shared, work_id: str) -> Response:
    """The queue takes a card from here after each decision that it makes in place."""
    work = get_work(services.catalogue, work_id)
    sent, waits = sent_among(services.catalogue, [work.id]), waits_of(services, [work])
    return render(request, "review_one.html", work=work, waits=waits, sent=sent)


@router.get("/bulk")
def bulk(request: Request, services: Shared, filters: Chosen) -> Response:
    """The form names each work, so that nothing that arrives later is decided unseen."""
    values = _queue_values(request, services, filters)
    search = values["filters"].to_search(services.config)
    if values["among"] is not None:
        search = replace(search, selection=replace(search.selection, ids=values["among"]))
    revisions = found_revisions(services.catalogue, search, MAX_WORKS_AT_ONCE)
    return render(request, "bulk.html", revisions=revisions, **values)


def waits_of(services: Services, works: list[Work]) -> dict[str, Wait]:
    """Without the one reason that goes without saying in a queue."""
    waits = {work.id: services.why_waiting(work) for work in works}
    return {id_: w for id_, w in waits.items() if w and w.reason is not WaitReason.NOT_APPROVED}


def _queue_values(request: Request, services: Services, filters: QueueFilters) -> dict[str, Any]:
    # The archive comes to hold what it was sent, which must not hide it from those who ask.
    fixed = filters.fixed | ({"held": filters.held} if filters.sent else {})
    search = filters.model_copy(update=fixed).to_search(services.config)
    is_judged = filters.waiting or count_found(services.catalogue, search) <= _MOST_FOR_A_FACET
    revisions = found_revisions(services.catalogue, search, None) if is_judged else []
    reasons = services.wait_reasons.of(revisions, None if filters.waiting else _JUDGED_FOR_A_FACET)
    if revisions and not reasons:
        services.learn_wait_reasons(revisions)
    among = [id_ for id_, why in reasons.items() if why == filters.waiting]
    values = listing_values(request, filters, among if filters.waiting else None, **fixed)
    counts = Counter(reasons.values()).most_common()
    if not filters.waiting and len(counts) > 1:
        options = [Choice("waiting", reason, count) for reason, count in counts]
        values["choices"] = {"waiting": options} | values["choices"]
    values["is_still_counting"] = bool(revisions and not reasons)
    return values | {"among": among if filters.waiting else None}
