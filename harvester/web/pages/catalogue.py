"""Searching the catalogue, and its sources."""

from fastapi import APIRouter, HTTPException, Request, Response

from harvester.catalogue.query import directories
from harvester.web.pages.listing import Chosen, Offset, Paging, listing_values
from harvester.web.rendering import render
from harvester.web.services import Shared

router = APIRouter()

_NAMES_SHOWN = 120


@router.get("/works")
def search(request: Request, filters: Chosen) -> Response:
    return render(request, "search.html", **listing_values(request, filters))


@router.get("/sources")
def sources(request: Request, services: Shared, offset: Offset = 0) -> Response:
    found = directories.sources(services.catalogue)
    paging = Paging(offset, len(found), _NAMES_SHOWN)
    return render(request, "sources.html", sources=found[offset:][:_NAMES_SHOWN], paging=paging)


@router.get("/sources/{site}")
def source(request: Request, services: Shared, site: str, filters: Chosen) -> Response:
    if not directories.is_source(services.catalogue, site):
        raise HTTPException(404)
    pages = directories.list_pages(services.catalogue, site)
    values = listing_values(request, filters, site=site)
    return render(request, "source.html", site=site, pages=pages, **values)
