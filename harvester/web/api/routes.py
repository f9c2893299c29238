"""The API's addresses. Docstrings here are published in its description."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from tempfile import TemporaryFile
from typing import Annotated, Any, BinaryIO

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from citation_styles import parse_reference
from citation_styles.formats import FORMATS, write_records
from harvester.catalogue.query import links
from harvester.catalogue.query.browsing import found_ids, list_works
from harvester.catalogue.query.overview import Totals, totals
from harvester.catalogue.query.works import get_work, iter_works_with_ids
from harvester.reports.export import exported_record
from harvester.reports.linking.texts import linked_text
from harvester.web.api import models
from harvester.web.pages.files import PDF, harvested_response
from harvester.web.services import Shared, base_url

_CHUNK_BYTES = 1 << 16
_PROBLEM = {"model": models.Problem, "description": "The request was refused; `detail` says why."}

router = APIRouter(responses={"4XX": _PROBLEM}, generate_unique_id_function=lambda r: r.name)


def _file_of(*media_types: str) -> dict[str, Any]:
    content: dict[str, Any] = {media_type: {} for media_type in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}


@router.get("/openapi.json", include_in_schema=False)
def description(request: Request) -> Any:
    return request.app.openapi()


@router.get("/api/status")
def status(services: Shared) -> Totals:
    """The catalogue in figures."""
    return totals(services.catalogue)


@router.get("/api/works", response_model=models.WorkList)
def search_works(services: Shared, filters: Annotated[models.ListFilters, Query()]) -> Any:
    """List or search works. All filters must hold."""
    search = filters.to_search(services.config)
    listing = list_works(services.catalogue, search, filters.offset, filters.limit)
    return {
        "total": listing.total,
        "offset": filters.offset,
        "works": [exported_record(work, services.store).to_csl() for work in listing.works],
        "facets": {
            name: [{"value": value, "works": count} for value, count in counts.most_common()]
            for name, counts in listing.facets.items()
        },
    }


@router.get("/api/works/{work_id}", response_model=models.CslItem)
def work(services: Shared, work_id: str) -> Any:
    """A work with its sightings and files. A merged id gives the work that it went into."""
    return exported_record(get_work(services.catalogue, work_id), services.store).to_csl()


@router.get("/api/works/{work_id}/references", response_model=list[models.Reference])
def references(services: Shared, work_id: str) -> Any:
    """The reference list of the work's full text."""
    return [
        {
            "label": r.label,
            "record": r.record.to_csl(),
            "sentences": r.sentences,
            "work_id": r.work_id,
        }
        for r in links.references_of(services.catalogue, work_id)
    ]


@router.get("/api/works/{work_id}/citations", response_model=list[models.Citation])
def citations(services: Shared, work_id: str) -> Any:
    """The works in the catalogue that cite this one."""
    found = links.cited_by(services.catalogue, work_id)
    return [{"record": c.record.to_csl(), "sentences": c.sentences} for c in found]


@router.get("/api/works/{work_id}/similar", response_model=list[models.SimilarWork])
def similar_works(
    services: Shared, work_id: str, limit: Annotated[int, Query(ge=1, le=models.MAX_LIMIT)] = 10
) -> Any:
    """Works with similar titles, keywords and abstracts, best first."""
    found = services.similarity.similar_to(work_id, limit)
    return [{"record": match.record.to_csl(), "score": match.score} for match in found]


@router.get("/api/works/{work_id}/linked-text", **_file_of(PDF, "text/html"))
def linked_full_text(request: Request, services: Shared, work_id: str) -> Response:
    """The full text, with its citations and references turned into links."""
    current_id = get_work(services.catalogue, work_id).id
    text = linked_text(
        services.catalogue, services.store, services.pool, current_id, base_url(request)
    )
    name = f"{current_id}-linked.{text.extension.lstrip('.')}"
    return harvested_response(text.data, text.media_type, name)


@router.get("/api/export", **_file_of(*(known.media_type for known in FORMATS.values())))
def export(services: Shared, filters: Annotated[models.ExportFilters, Query()]) -> Response:
    """All works that the filters select, as one file."""
    chosen = FORMATS[filters.format]
    ids = found_ids(services.catalogue, filters.to_search(services.config))
    works = iter_works_with_ids(services.catalogue, ids[filters.offset :])
    # Written whole before it is sent, so that a failure gives an error and not half a file.
    with ExitStack() as unfinished:
        file = unfinished.enter_context(TemporaryFile())
        write_records((exported_record(work, services.store) for work in works), chosen.name, file)
        unfinished.pop_all()
    headers = {"Content-Disposition": f'attachment; filename="works{chosen.extension}"'}
    return StreamingResponse(_drained(file), headers=headers, media_type=chosen.media_type)


@router.post("/api/parse", response_model=models.CslItem)
def parse(services: Shared, body: models.ParseRequest) -> Any:
    """Parse one reference. The record has no title if the text could not be structured."""
    return replace(parse_reference(body.text, styles=services.styles), id="1").to_csl()


def _drained(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
