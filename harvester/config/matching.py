"""The [matching] table."""

from harvester.config.section import Section


class MatchingConfig(Section):
    pass
