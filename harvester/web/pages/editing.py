"""Correcting a work, and completing an unstructured hit."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from harvester.catalogue.query.lookups import unstructured_sighting
from harvester.catalogue.query.works import Sighting, Work, get_work
from harvester.catalogue.review.corrections import WORK_TYPES
from harvester.catalogue.review.decisions import ConflictError, deciding
from harvester.web.access import Person
from harvester.web.addresses import local_address
from harvester.web.correction_form import CorrectionForm
from harvester.web.pages.deciding import onward
from harvester.web.presenting import doubt_about
from harvester.web.rendering import render
from harvester.web.services import Shared

router = APIRouter()


async def _sent_fields(request: Request) -> dict[str, Any]:
    return dict(await request.form(max_files=0))


Fields = Annotated[dict[str, Any], Depends(_sent_fields)]


@router.get("/works/{work_id}/edit")
def edit_work(request: Request, services: Shared, work_id: str) -> Response:
    work = get_work(services.catalogue, work_id)
    return _form_page(request, work, CorrectionForm.of_record(work.record))


@router.post("/works/{work_id}/edit")
def correct_work(
    request: Request, services: Shared, person: Person, work_id: str, fields: Fields
) -> Response:
    work, form = get_work(services.catalogue, work_id), CorrectionForm.as_sent(fields)
    if fields.get("revision") != f"{work.id}:{work.revision}":
        return _conflict_page(request, work, form)
    values, invalid = form.read()
    if invalid:
        return _form_page(request, work, form, 422, invalid=invalid)
    if not values and "approve" not in fields:
        return RedirectResponse(_way_back(request, work), 303)
    try:
        with deciding(services.catalogue, person) as action:
            action.expect(work.id, work.revision)
            if values:
                action.correct(work.id, values)
            if "approve" in fields:
                action.approve(work.id)
    except ConflictError:
        return _conflict_page(request, get_work(services.catalogue, work_id), form)
    return onward(_way_back(request, work), action.id)


def _open_sighting(services: Shared, key: str) -> Sighting:
    if sighting := unstructured_sighting(services.catalogue, key):
        return sighting
    raise HTTPException(410)


Unstructured = Annotated[Sighting, Depends(_open_sighting)]


@router.get("/review/unstructured/{key}")
def edit_sighting(request: Request, sighting: Unstructured) -> Response:
    return _form_page(request, sighting, CorrectionForm.of_record(sighting.record))


@router.post("/review/unstructured/{key}")
def complete_sighting(
    request: Request, services: Shared, person: Person, sighting: Unstructured, fields: Fields
) -> Response:
    form = CorrectionForm.as_sent(fields)
    values, invalid = form.read()
    if invalid:
        return _form_page(request, sighting, form, 422, invalid=invalid)
    with deciding(services.catalogue, person) as action:
        action.expect_unstructured(sighting.key)
        action.correct(sighting.key, values)
    return onward(_way_back(request, sighting), action.id)


def _conflict_page(request: Request, work: Work, form: CorrectionForm) -> Response:
    rebased, moved = form.rebased_on(work.record)
    return _form_page(request, work, rebased, 409, is_conflict=True, moved=moved)


def _form_page(
    request: Request,
    subject: Work | Sighting,
    form: CorrectionForm,
    status_code: int = 200,
    **remarks: Any,
) -> Response:
    return render(
        request,
        "edit.html",
        status_code,
        work=subject if isinstance(subject, Work) else None,
        sighting=subject if isinstance(subject, Sighting) else None,
        form=form,
        doubts={name: doubt_about(subject.record, name) for name in form.typed},
        types=dict.fromkeys((*WORK_TYPES, subject.record.type)),
        way_back=_way_back(request, subject),
        **{"invalid": [], "moved": [], "is_conflict": False} | remarks,
    )


def _way_back(request: Request, subject: Work | Sighting) -> str:
    home = f"/works/{subject.id}" if isinstance(subject, Work) else "/review/unstructured"
    return local_address(request.query_params.get("next", ""), home)
