"""What every request must pass, and the headers that every response carries."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from harvester.web.exposure import Exposure

MAX_BODY_BYTES = 1_000_000
MAX_ADDRESS_BYTES = 32_000

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Otherwise the browser's Back shows pages again after signing out.
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, exposure: Exposure) -> None:
        self._app = app
        self._exposure = exposure

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if scope["path"].startswith("/static/"):
                    headers["Cache-Control"] = "no-cache"
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> ASGIApp | None:
        if not self._exposure.answers_to(Headers(scope=scope).get("host", "")):
            advice = "Unknown host name. If it is this server's, add it to `hosts` under [web].\n"
            return PlainTextResponse(advice, 400)
        if len(scope["path"]) + len(scope["query_string"]) > MAX_ADDRESS_BYTES:
            return PlainTextResponse("The address is too long.\n", 414)
        return None
