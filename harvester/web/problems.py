"""Requests that cannot be served, told as a page to people and as JSON to programs."""

import logging
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException

from harvester.catalogue.query.works import UnknownWorkError
from harvester.catalogue.review.decisions import ConflictError
from harvester.catalogue.store.database import CatalogueError
from harvester.core.errors import HarvesterError
from harvester.web.rendering import render

_STATUS_OF = {UnknownWorkError: 404, ConflictError: 409, HarvesterError: 422}
_API_PATHS = ("/api/", "/files/", "/openapi.json")
_RETRY_SECONDS = 60

_log = logging.getLogger(__name__)


def explain_problems(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, HarvesterError):
        app.add_exception_handler(kind, _explain)


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, CatalogueError):
        # The cause names the database, and whoever asks may have no account.
        _log.error("%s", error)
        error = HTTPException(503, headers={"Retry-After": str(_RETRY_SECONDS)})
    status, detail = _status_and_detail(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    if _is_from_program(request):
        return JSONResponse({"detail": detail}, status, headers)
    if status == 401:
        asked = f"{request.url.path}?{request.url.query}".rstrip("?")
        query = urlencode({"next": asked if request.method == "GET" else "/"})
        return RedirectResponse(f"/login?{query}", 303)
    shown = "" if isinstance(error, HTTPException) else detail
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
    return next(code for kind, code in _STATUS_OF.items() if isinstance(error, kind)), str(error)
