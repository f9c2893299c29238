"""Signing in and out."""

from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from harvester.catalogue.review import accounts
from harvester.catalogue.review.passwords import MAX_LENGTH
from harvester.web.access import SESSION_COOKIE
from harvester.web.addresses import local_address
from harvester.web.rendering import render
from harvester.web.services import Shared, base_url

router = APIRouter()

_Typed = Annotated[str, Form(max_length=MAX_LENGTH)]


@router.get("/login")
def login_form(request: Request, services: Shared) -> Response:
    if not services.needs_sign_in():
        return RedirectResponse("/", 303)
    return render(request, "login.html", name="", refusal="", held="", way_on="")


@router.post("/login")
def login(
    request: Request,
    services: Shared,
    name: _Typed = "",
    password: _Typed = "",
    held: Annotated[str, Form()] = "",
) -> Response:
    """`held` is a form that was sent after its session had ended. It is offered again."""
    way_on = local_address(request.query_params.get("next", ""))
    typed = {"name": name.strip(), "held": held, "way_on": way_on}
    client, name = request.client.host if request.client else "", name.strip()
    if not services.sign_in_throttle.admits(client, name):
        return render(request, "login.html", 429, refusal="too_many", **typed)
    if not (secret := accounts.start_session(services.catalogue, name, password)):
        return render(request, "login.html", 403, refusal="wrong", **typed)
    services.sign_in_throttle.forgive(client, name)
    response: Response = RedirectResponse(way_on, 303)
    if held:
        fields = parse_qsl(held, keep_blank_values=True)
        response = render(request, "resend.html", fields=fields, way_on=way_on)
    is_encrypted = base_url(request).startswith("https:")
    response.set_cookie(SESSION_COOKIE, secret, httponly=True, secure=is_encrypted, samesite="lax")
    return response


@router.post("/logout")
def logout(request: Request, services: Shared) -> Response:
    if secret := request.cookies.get(SESSION_COOKIE):
        accounts.end_session(services.catalogue, secret)
    response = RedirectResponse("/login", 303)
    response.delete_cookie(SESSION_COOKIE)
    return response
