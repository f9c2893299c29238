"""The [crawl] table."""

from harvester.config.section import Section


class CrawlConfig(Section):
    pass
