"""The page of one work."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from harvester.catalogue.query.links import cited_by, references_of
from harvester.catalogue.query.people import candidates_for
from harvester.catalogue.query.works import get_work, iter_works_with_ids
from harvester.catalogue.review.decisions import decisions_about
from harvester.web.highwire import highwire_tags
from harvester.web.pages.deciding import recall_action
from harvester.web.pages.files import PDF
from harvester.web.rendering import render
from harvester.web.services import Shared, base_url

router = APIRouter(dependencies=[Depends(recall_action)])

_SIMILAR_SHOWN = 5
_PEOPLE_SHOWN = 100


@router.api_route("/works/{work_id}", methods=["GET", "HEAD"])
def work_page(request: Request, services: Shared, work_id: str) -> Response:
    catalogue = services.catalogue
    work = get_work(catalogue, work_id)
    if work.id != work_id:
        # Not permanent: a merge can be undone.
        return RedirectResponse(f"/works/{work.id}?{request.url.query}".rstrip("?"), 302)
    pdf = next((item for item in work.items if item.media_type == PDF), None)
    pdf_url = f"{base_url(request)}/files/{pdf.sha256}" if pdf else ""
    relatives = iter_works_with_ids(catalogue, [relative.work_id for relative in work.relatives])
    return render(
        request,
        "work.html",
        work=work,
        tags=highwire_tags(work.record, pdf_url),
        candidates=candidates_for(catalogue, [one.name for one in work.people[:_PEOPLE_SHOWN]]),
        relatives={other.id: other for other in relatives},
        references=references_of(catalogue, work.id),
        citations=cited_by(catalogue, work.id),
        similar=services.similarity.similar_to(work.id, _SIMILAR_SHOWN),
        delivery=services.delivery_status(work),
        decisions=decisions_about(catalogue, work.id),
    )
