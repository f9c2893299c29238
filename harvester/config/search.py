"""The [search] table."""

from harvester.config.section import Section


class SearchConfig(Section):
    pass
