"""The [web] table."""

from typing import Annotated

from pydantic import AfterValidator, Field

from harvester.core.config.section import Section

_HOST = r"(?:[A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])"
_Origin = Annotated[
    str,
    Field(pattern=rf"^(?:https?://{_HOST}(?::[0-9]{{1,5}})?/?)?$"),
    AfterValidator(lambda url: url.rstrip("/").lower()),
]


class WebConfig(Section):
    """`url` is the address that people use, and `hosts` are further names of the server."""

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    url: _Origin = ""
    hosts: tuple[Annotated[str, Field(pattern=rf"^{_HOST}$")], ...] = ()

    repository_name: str = Field(default="harvester", min_length=1)
    repository_identifier: str = Field(
        default="harvester.invalid", pattern=r"^[a-zA-Z][a-zA-Z0-9-]*(\.[a-zA-Z][a-zA-Z0-9-]*)+$"
    )
    oai_page_size: int = Field(default=100, ge=1, le=1000)

    @property
    def address(self) -> str:
        """Where a link finds the server."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return self.url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"
