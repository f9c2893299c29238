"""The [enrich] table."""

from typing import Annotated, Literal

from pydantic import Field

from harvester.core.config.section import Section

_Url = Annotated[str, Field(pattern=r"^https?://[^/\s]")]


class EnrichConfig(Section):
    authorities: tuple[Literal["crossref", "datacite", "openalex"], ...] = ("crossref",)
    ror: str = Field(default="", pattern=r"^$|^(https://ror\.org/)?0[0-9a-z]{6}[0-9]{2}$")
    crossref_url: _Url = "https://api.crossref.org"
    datacite_url: _Url = "https://api.datacite.org"
    openalex_url: _Url = "https://api.openalex.org"
    cache_days: int = Field(default=90, ge=0, le=36_500)
