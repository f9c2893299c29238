"""Putting the application together."""

from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from harvester import __version__
from harvester.web.access import api_user, refuse_foreign_forms, signed_in_person
from harvester.web.api.routes import router as api
from harvester.web.guard import MAX_BODY_BYTES, Guard
from harvester.web.oai.routes import router as oai
from harvester.web.pages import (
    catalogue,
    deciding,
    editing,
    files,
    list_deciding,
    lists,
    login,
    overview,
    people,
    queue,
    reports,
    review,
    work,
)
from harvester.web.problems import explain_problems
from harvester.web.services import Services


def create_app(services: Services) -> FastAPI:
    # FastAPI's own pages are off: they load scripts from other hosts, and ask for no account.
    app = FastAPI(
        title="harvester",
        version=__version__,
        summary="The catalogue's works and citations, and the parser of references.",
        openapi_url=None,
    )
    app.state.services = services
    own_forms, person = Depends(refuse_foreign_forms), Depends(signed_in_person)
    for pages in (
        overview,
        queue,
        lists,
        list_deciding,
        review,
        reports,
        editing,
        deciding,
        catalogue,
        people,
        work,
    ):
        app.include_router(pages.router, dependencies=[own_forms, person], include_in_schema=False)
    app.include_router(files.router, dependencies=[Depends(api_user)], include_in_schema=False)
    app.include_router(api, dependencies=[Depends(api_user)])
    app.include_router(login.router, dependencies=[own_forms], include_in_schema=False)
    app.include_router(oai, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    explain_problems(app)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(Guard, exposure=services.exposure)
    return app
