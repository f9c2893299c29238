"""Who is asking, and whether a form was sent from one of our own pages."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from harvester.catalogue.review.accounts import owner_of
from harvester.catalogue.schema.accounts import CredentialKind
from harvester.core.login_name import login_name
from harvester.web.services import Shared, base_url

SESSION_COOKIE = "harvester_session"

_bearer = HTTPBearer(
    scheme_name="token",
    description="From `harvester accounts token NAME`. Needed only if there are accounts.",
    auto_error=False,
)


def signed_in_person(request: Request, services: Shared) -> str:
    """The name under which decisions are kept. Without accounts, that of the server's user."""
    if not services.needs_sign_in():
        return login_name()
    secret = request.cookies.get(SESSION_COOKIE, "")
    if name := owner_of(services.catalogue, secret, CredentialKind.SESSION):
        request.state.account = name
        return name
    raise HTTPException(401, "a valid token is needed", {"WWW-Authenticate": "Bearer"})


def api_user(
    request: Request,
    services: Shared,
    token: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> str:
    owner = token and owner_of(services.catalogue, token.credentials, CredentialKind.TOKEN)
    return owner or signed_in_person(request, services)


def refuse_foreign_forms(request: Request) -> None:
    """Browsers say where a form comes from, in headers that no page can set."""
    if request.method != "POST":
        return
    if site := request.headers.get("sec-fetch-site"):
        is_ours = site == "same-origin"
    else:
        origins = (base_url(request), str(request.base_url).rstrip("/"))
        is_ours = request.headers.get("origin") in origins
    if not is_ours:
        raise HTTPException(403)


Person = Annotated[str, Depends(signed_in_person)]
