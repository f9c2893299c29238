"""The [enrich] table."""

from harvester.config.section import Section


class EnrichConfig(Section):
    pass
