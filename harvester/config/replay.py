"""The [replay] table."""

from harvester.config.section import Section


class ReplayConfig(Section):
    pass
