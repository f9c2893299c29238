"""The [pages] table."""

from harvester.config.section import Section


class PagesConfig(Section):
    pass
