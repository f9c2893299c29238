"""The queues of possible duplicates and unstructured hits, and what has been decided."""

from fastapi import APIRouter, Depends, Request, Response

from harvester.catalogue.query.overview import DoubtfulPair, doubtful_pairs, queue_lengths
from harvester.catalogue.query.works import get_work, unstructured_sightings
from harvester.catalogue.review.history import last_separation, recent_actions
from harvester.web.addresses import local_address
from harvester.web.pages.deciding import recall_action
from harvester.web.pages.listing import PAGE_SIZE, Chosen, Offset, Paging
from harvester.web.rendering import render
from harvester.web.services import Shared

router = APIRouter(prefix="/review", dependencies=[Depends(recall_action)])


@router.get("/duplicates")
def duplicates(request: Request, services: Shared, offset: Offset = 0) -> Response:
    lengths = queue_lengths(services.catalogue)
    paging = Paging.within(offset, lengths.doubtful_pairs)
    pairs = doubtful_pairs(services.catalogue, paging.offset, PAGE_SIZE)
    return render(request, "duplicates.html", pairs=pairs, lengths=lengths, paging=paging)


@router.get("/compare")
def compare(request: Request, services: Shared, filters: Chosen) -> Response:
    works = {work.id: work for work in (get_work(services.catalogue, id_) for id_ in filters.id)}
    if len(works) != 2:
        return render(request, "compare.html", status_code=422, pair=None)
    first, second = works.values()
    reason = next((r.reason for r in first.relatives if r.work_id == second.id), "")
    return render(
        request,
        "compare.html",
        pair=DoubtfulPair(first, second, 0, reason),
        separation=last_separation(services.catalogue, works),
        way_back=local_address(request.query_params.get("next", ""), f"/works/{first.id}"),
    )


@router.get("/unstructured")
def unstructured(request: Request, services: Shared, offset: Offset = 0) -> Response:
    lengths = queue_lengths(services.catalogue)
    paging = Paging.within(offset, lengths.unstructured)
    found = unstructured_sightings(services.catalogue, offset=paging.offset, limit=PAGE_SIZE)
    return render(request, "unstructured.html", sightings=found, lengths=lengths, paging=paging)


@router.get("/history")
def history(request: Request, services: Shared, offset: Offset = 0) -> Response:
    actions = recent_actions(services.catalogue, offset, PAGE_SIZE + 1)
    return render(
        request,
        "history.html",
        actions=actions[:PAGE_SIZE],
        lengths=queue_lengths(services.catalogue),
        paging=Paging(offset, offset + len(actions)),
    )
