"""The [papers] table."""

from harvester.config.section import Section


class PapersConfig(Section):
    pass
