"""The [citations] table."""

from harvester.config.section import Section


class CitationsConfig(Section):
    pass
