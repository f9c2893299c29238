"""The [enrich] table."""

from pydantic import Field

from harvester.core.config.section import Section


class EnrichConfig(Section):
    crossref_url: str = Field(default="https://api.crossref.org", pattern=r"^https?://[^/\s]")
    cache_days: int = Field(default=90, ge=0, le=36_500)
