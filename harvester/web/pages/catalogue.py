"""Searching the catalogue, and its authors and sources."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from citation_styles.text.folding import fold_umlauts
from harvester.catalogue.query import directories
from harvester.web.addresses import name_key_of, person_slug
from harvester.web.pages.listing import Chosen, Offset, Paging, listing_values
from harvester.web.rendering import render
from harvester.web.services import Shared

router = APIRouter()

_NAMES_SHOWN = 120
_Name = Annotated[str, Query(max_length=200)]


@router.get("/works")
def search(request: Request, filters: Chosen) -> Response:
    return render(request, "search.html", **listing_values(request, filters))


@router.get("/authors")
def authors(request: Request, services: Shared, name: _Name = "", start: _Name = "") -> Response:
    first_key = name_key_of(start) or fold_umlauts(name.partition(",")[0])
    found = directories.authors_from(services.catalogue, first_key, _NAMES_SHOWN + 1)
    following = person_slug(found.pop().name_key) if len(found) > _NAMES_SHOWN else ""
    return render(request, "authors.html", authors=found, name=name, following=following)


@router.get("/authors/{slug}")
def author(request: Request, services: Shared, slug: str, filters: Chosen) -> Response:
    if not (spellings := directories.spellings(services.catalogue, name_key_of(slug))):
        raise HTTPException(404)
    values = listing_values(request, filters, person=slug)
    name = directories.usual_spelling(spellings)
    return render(request, "author.html", name=name, spellings=spellings, **values)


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
