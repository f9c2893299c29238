"""Filling templates. Everything is escaped, and no template marks anything as safe."""

from functools import cache
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from citation_styles.formats import FORMATS
from harvester.catalogue.review.history import changes_in
from harvester.core.urls import is_web_url, site_of
from harvester.web import addresses, marking, presenting
from harvester.web.language import Language, choose_language, languages

_LANGUAGE_COOKIE = "harvester_language"
_YEAR_SECONDS = 365 * 24 * 3600


def render(request: Request, template: str, status_code: int = 200, **values: Any) -> HTMLResponse:
    language = language_of(request)
    page = environment(language).get_template(template)
    text = page.render(
        here=own_address(request),
        path=request.url.path,
        account=getattr(request.state, "account", None),
        action=getattr(request.state, "action", None),
        teachable=getattr(request.state, "teachable", None),
        **values,
    )
    response = HTMLResponse(text.encode(errors="replace"), status_code)
    if request.query_params.get("lang"):
        response.set_cookie(_LANGUAGE_COOKIE, language.code, _YEAR_SECONDS, httponly=True)
    return response


def language_of(request: Request) -> Language:
    return choose_language(
        request.query_params.get("lang", ""),
        request.cookies.get(_LANGUAGE_COOKIE, ""),
        request.headers.get("accept-language", ""),
    )


def own_address(request: Request) -> str:
    """Without the parameters that are meant for one showing only."""
    path = addresses.local_address(quote(request.scope["path"], safe="/,:"))
    return addresses.with_query(f"{path}?{request.url.query}", lang=None, decision=None)


@cache
def environment(language: Language) -> Environment:
    made = Environment(
        loader=PackageLoader("harvester.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.tests["web_url"] = is_web_url
    made.filters |= {
        "with_query": addresses.with_query,
        "query_pairs": lambda address: parse_qsl(urlsplit(address).query),
        "author_address": addresses.author_address,
        "list_address": addresses.list_address,
        "source_address": addresses.source_address,
        "site": site_of,
        "short_url": presenting.short_url,
        "number": language.number,
        "percent": language.percent,
        "date": language.date,
        "time": language.time,
    }
    made.globals |= {
        "t": language,
        "languages": languages().values(),
        "formats": FORMATS.values(),
        "changes_in": changes_in,
        "marked_text": marking.marked_text,
        "doubt_about": presenting.doubt_about,
        "field_rows": presenting.field_rows,
        "compared_rows": presenting.compared_rows,
        "imprint": presenting.imprint,
        "best_sightings": presenting.best_sightings,
        "held_files": presenting.held_files,
        "rights_of": presenting.rights_of,
    }
    return made
