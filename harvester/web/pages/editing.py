"""Correcting a work, and completing an unstructured hit. Nothing that was typed is thrown away."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from harvester.catalogue.query.lookups import FoundSighting, find_sighting
from harvester.catalogue.query.works import Sighting, Work, get_work
from harvester.catalogue.review.corrections import WORK_TYPES
from harvester.catalogue.review.decisions import ConflictError, Decision, deciding, decisions_about
from harvester.catalogue.schema.works import DecisionKind, WorkStatus
from harvester.web.access import Person
from harvester.web.addresses import local_address, with_query
from harvester.web.correction_form import CorrectionForm
from harvester.web.pages.deciding import onward
from harvester.web.presenting import doubt_about
from harvester.web.rendering import render
from harvester.web.services import Shared, services_of

router = APIRouter()

_VERDICTS = (
    *(DecisionKind.APPROVE, DecisionKind.REJECT, DecisionKind.REOPEN),
    DecisionKind.REJECT_LIST,
)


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
    values, invalid = form.read(work.record)
    if invalid:
        return _form_page(request, work, form, 422, invalid=invalid)
    approves = ("overrule" if work.status is WorkStatus.REJECTED else "approve") in fields
    if not values and not approves:
        return RedirectResponse(_way_back(request, work), 303)
    try:
        with deciding(services.catalogue, person) as action:
            action.expect(work.id, work.revision)
            if values:
                action.correct(work.id, values)
            if approves:
                action.approve(work.id)
    except ConflictError:
        return _conflict_page(request, get_work(services.catalogue, work_id), form)
    return onward(_way_back(request, work), action.id)


def _found_sighting(services: Shared, key: str) -> FoundSighting:
    if found := find_sighting(services.catalogue, key):
        return found
    raise HTTPException(404)


Found = Annotated[FoundSighting, Depends(_found_sighting)]


@router.get("/review/unstructured/{key}")
def edit_sighting(request: Request, found: Found) -> Response:
    if found.work_id:
        return RedirectResponse(_form_address(request, found.work_id), 303)
    return _form_page(request, found.sighting, CorrectionForm.of_record(found.sighting.record))


@router.post("/review/unstructured/{key}")
def complete_sighting(
    request: Request, services: Shared, person: Person, found: Found, fields: Fields
) -> Response:
    form, (sighting, work_id) = CorrectionForm.as_sent(fields), found
    if work_id:
        return _conflict_page(request, get_work(services.catalogue, work_id), form)
    values, invalid = form.read(sighting.record)
    if invalid:
        return _form_page(request, sighting, form, 422, invalid=invalid)
    try:
        with deciding(services.catalogue, person) as action:
            if "overrule" in fields:
                action.reopen(sighting.key)
            else:
                action.expect_unstructured(sighting.key)
            action.correct(sighting.key, values)
    except ConflictError:
        return _form_page(request, sighting, form, 409, is_conflict=True)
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
    work = subject if isinstance(subject, Work) else None
    return render(
        request,
        "edit.html",
        status_code,
        work=work,
        sighting=subject if isinstance(subject, Sighting) else None,
        verdict=_last_verdict(request, subject),
        form=form,
        form_address=_form_address(request, work.id) if work else "",
        doubts={name: doubt_about(subject.record, name) for name in form.typed},
        types=dict.fromkeys((*WORK_TYPES, subject.record.type)),
        way_back=_way_back(request, subject),
        **{"invalid": [], "moved": [], "is_conflict": False} | remarks,
    )


def _last_verdict(request: Request, subject: Work | Sighting) -> Decision | None:
    name = subject.id if isinstance(subject, Work) else subject.key
    made = reversed(decisions_about(services_of(request).catalogue, name))
    return next((one for one in made if one.kind in _VERDICTS and not one.undone_at), None)


def _form_address(request: Request, work_id: str) -> str:
    return with_query(f"/works/{work_id}/edit", next=request.query_params.get("next"))


def _way_back(request: Request, subject: Work | Sighting) -> str:
    home = f"/works/{subject.id}" if isinstance(subject, Work) else "/review/unstructured"
    return local_address(request.query_params.get("next", ""), home)
