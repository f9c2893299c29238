"""`scrapy crawl uni -a domain=example.edu`."""

from collections.abc import Sequence
from typing import Any

from scrapy.crawler import Crawler

from harvester.core.errors import UsageError
from harvester.crawl.plan import Plan, scope_of
from harvester.crawl.scope import parse_sites
from harvester.spiders.live import LiveSpider


class UniSpider(LiveSpider):
    """Explores `domain`: one or several domains, hosts with a port, or start URLs."""

    name = "uni"

    def __init__(self, domain: str | Sequence[str] = (), **arguments: Any) -> None:
        super().__init__(**arguments)
        self._domain = domain

    def configure(self, crawler: Crawler) -> None:
        super().configure(crawler)
        self._sites = parse_sites(self._domain or self.config.crawl.sites)
        if not self._sites:
            raise UsageError("name a domain to crawl, or set crawl.sites in harvester.toml")

    def plan(self) -> Plan:
        name = " ".join([self.name, *sorted(site.start_urls[0] for site in self._sites)])
        scope = scope_of(self.config, self._sites, named=self._sites)
        return Plan(name=name, scope=scope, sites=self._sites)
