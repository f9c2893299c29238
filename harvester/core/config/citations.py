"""The [citations] table."""

from pydantic import Field

from harvester.core.config.section import ConfigPath, Section


class CitationsConfig(Section):
    styles: list[ConfigPath] = Field(default_factory=list)
