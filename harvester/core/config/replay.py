"""The [replay] table."""

from pydantic import Field

from harvester.core.config.section import Section


class ReplayConfig(Section):
    max_file_mb: float = Field(default=100, gt=0, le=1000)
    range_mb: float = Field(default=4, gt=0, le=1000)
    scheduler: str | None = None
    scheduler_timeout: float = Field(default=30, gt=0, allow_inf_nan=False)
