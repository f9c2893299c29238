"""The [nightly] table."""

from pydantic import Field

from harvester.core.config.section import ConfigPath, Section


class HoldingsConfig(Section):
    """An OAI-PMH interface of the archive system."""

    url: str = Field(pattern=r"^https?://[^/\s]")
    set: str | None = None
    metadata_prefix: str = "oai_dc"


class NightlyConfig(Section):
    holdings: tuple[HoldingsConfig, ...] = ()
    archives: tuple[str, ...] = ()
    enrich: bool = False
    reports: ConfigPath | None = None
    keep_reports_days: int | None = Field(default=None, gt=0, le=36_500)
    keep_warcs_days: int | None = Field(default=None, gt=0, le=36_500)
