"""Requests that cannot be served, told as a page to people and as JSON to programs."""

import logging
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException

from harvester.catalogue.query.people import UnknownPersonError
from harvester.catalogue.query.works import UnknownWorkError
from harvester.catalogue.review.decisions import ConflictError, UndoOrderError
from harvester.catalogue.review.history import past_action
from harvester.catalogue.store.database import CatalogueError
from harvester.core.errors import HarvesterError
from harvester.web.rendering import own_address, render
from harvester.web.services import services_of

_STATUS_OF = {
    UnknownWorkError: 404,
    UnknownPersonError: 404,
    ConflictError: 409,
    HarvesterError: 422,
}
_API_PATHS = ("/api/", "/files/", "/openapi.json")
_RETRY_SECONDS = 60

_log = logging.getLogger(__name__)


def explain_problems(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, HarvesterError):
        app.add_exception_handler(kind, _explain)
    app.add_exception_handler(401, _ask_to_sign_in)
    app.add_exception_handler(UndoOrderError, _name_later_decision)


async def _ask_to_sign_in(request: Request, error: Exception) -> Response:
    """A form is held on the sign-in page, so that nothing that was typed or decided is lost."""
    if _is_from_program(request):
        return _explain(request, error)
    if request.method != "POST":
        asked = f"{request.url.path}?{request.url.query}".rstrip("?")
        return RedirectResponse(f"/login?{urlencode({'next': asked})}", 303)
    fields = (await request.form(max_files=0)).multi_items()
    values = {"held": urlencode(fields), "way_on": own_address(request)}
    return await run_in_threadpool(
        render, request, "login.html", 401, name="", refusal="ended", **values
    )


def _name_later_decision(request: Request, error: Exception) -> Response:
    assert isinstance(error, UndoOrderError)
    later = past_action(services_of(request).catalogue, error.later_id)
    return render(request, "undo_order.html", 409, later=later)


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, CatalogueError):
        # The cause names the database, and whoever asks may have no account.
        _log.error("%s", error)
        error = HTTPException(503, headers={"Retry-After": str(_RETRY_SECONDS)})
    status, detail = _status_and_detail(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    if _is_from_program(request):
        return JSONResponse({"detail": detail}, status, headers)
    shown = "" if isinstance(error, HTTPException) else detail
    if isinstance(error, RequestValidationError):  # Pydantic's own words are for programmers.
        shown = "; ".join(f"{fault['loc'][-1]}: the value is not valid" for fault in error.errors())
    response = render(request, "problem.html", status_code=status, status=status, detail=shown)
    response.headers.update(headers or {})
    return response


def _is_from_program(request: Request) -> bool:
    wants_page = "text/html" in request.headers.get("accept", "")
    return request.url.path.startswith(_API_PATHS) and not wants_page


def _status_and_detail(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    status = next(code for kind, code in _STATUS_OF.items() if isinstance(error, kind))
    return status, str(error)
