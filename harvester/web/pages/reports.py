"""Reports, and the letters that ask authors for permission."""

from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from harvester.catalogue.query.people import get_person
from harvester.catalogue.query.units import all_units
from harvester.catalogue.review.decisions import DecisionError, deciding
from harvester.core.errors import UsageError
from harvester.reports.letters import draft_letter, files_named_in
from harvester.reports.registry import REPORTS, tables_of
from harvester.reports.tables import csv_lines
from harvester.web.access import Person
from harvester.web.filters import Filters
from harvester.web.pages.deciding import onward
from harvester.web.rendering import language_of, render
from harvester.web.report_document import report_document, subject_of
from harvester.web.services import Shared

_ROWS_SHOWN = 500

router = APIRouter(prefix="/reports")


class ReportChoice(Filters):
    style: str = Field(default="", max_length=150)
    format: Literal["", "csv", "html"] = ""


class Permission(BaseModel):
    file: list[str] = []
    note: str = Field(default="", max_length=2000)
    next: str = ""


@router.get("")
@router.get("/{name}")
def report(
    request: Request, services: Shared, choice: Annotated[ReportChoice, Query()]
) -> Response:
    name = request.path_params.get("name", "annual")
    if name not in REPORTS:
        raise HTTPException(404)
    catalogue, language = services.catalogue, language_of(request).code
    selection = choice.to_search(services.config).selection
    subject = subject_of(catalogue, selection)
    # A style from the address is a name, never a file.
    style = choice.style or services.config.reports.csl_style
    tables, problem = [], ""
    try:
        tables = tables_of(name, catalogue, selection, style, language)
    except UsageError as error:
        problem = str(error)
    if choice.format and tables:
        if choice.format == "csv":
            return _download(f"{name}.csv", "text/csv", b"".join(csv_lines(tables[-1])))
        document = report_document(name, subject, tables, language)
        return _download(f"{name}.html", "text/html", document)
    shown = [table._replace(rows=list(islice(table.rows, _ROWS_SHOWN))) for table in tables]
    return render(
        request,
        "reports/report.html",
        name=name,
        names=REPORTS,
        choice=choice,
        subject=subject,
        units=sorted(all_units(catalogue)),
        tables=shown,
        rows_shown=_ROWS_SHOWN,
        problem=problem,
    )


@router.get("/letters/{person_id}")
def letter(request: Request, services: Shared, person_id: str, download: bool = False) -> Response:
    author = get_person(services.catalogue, person_id)
    draft = draft_letter(services.catalogue, services.config, author, language_of(request).code)
    if download:
        return _download(f"{author.id}.txt", "text/plain", draft.text.encode(errors="replace"))
    return render(request, "reports/letter.html", author=author, letter=draft)


@router.post("/permission")
def permission(services: Shared, person: Person, form: Annotated[Permission, Form()]) -> Response:
    if not (files := files_named_in("\n".join(form.file))):
        raise DecisionError("no file was chosen")
    with deciding(services.catalogue, person) as action:
        for work_id, digest in files:
            action.clear_rights(work_id, digest, form.note)
    return onward(form.next, action.id)


def _download(name: str, media_type: str, body: bytes) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(body, media_type=media_type, headers=headers)
