"""What one crawl is to do, and the Scrapy settings that follow from the configuration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from harvester.core.config.model import Config
from harvester.core.http_client import user_agent
from harvester.crawl.scope import Scope, Site, parse_sites
from harvester.crawl.target import Target

_HANDLER = "harvester.crawl.handler.GuardedDownloadHandler"
_MIDDLEWARE = "scrapy.downloadermiddlewares"
# The fetcher does the work of the first four, since each further request has to keep the
# host's pace and pass the guard.
_REPLACED_MIDDLEWARES = (
    f"{_MIDDLEWARE}.robotstxt.RobotsTxtMiddleware",
    f"{_MIDDLEWARE}.retry.RetryMiddleware",
    f"{_MIDDLEWARE}.redirect.RedirectMiddleware",
    f"{_MIDDLEWARE}.redirect.MetaRefreshMiddleware",
    f"{_MIDDLEWARE}.offsite.OffsiteMiddleware",
)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Either `sites` to explore, or a fixed list of `targets` from which no link is followed.

    A crawl resumes the unfinished one with the same `name`.
    """

    name: str
    scope: Scope
    sites: Sequence[Site] = ()
    targets: Sequence[Target] = ()

    @property
    def explores(self) -> bool:
        return bool(self.sites)


def scope_of(config: Config, sites: Sequence[Site], named: Sequence[Site]) -> Scope:
    """`sites` and the further allowed hosts, of which the user has `named` some."""
    crawl = config.crawl
    allowed = parse_sites(crawl.allowed_hosts)
    return Scope(
        [*sites, *allowed],
        include=crawl.include,
        exclude=crawl.exclude,
        private_networks=parse_sites(crawl.private_networks),
        named=[*named, *allowed, *parse_sites(crawl.script_hosts)],
    )


def scrapy_settings(config: Config) -> dict[str, Any]:
    """The crawl reads these back from Scrapy, so that `-s` outranks the configuration."""
    crawl = config.crawl
    return {
        "USER_AGENT": user_agent(config.contact),
        "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/pdf,*/*;q=0.8"},
        "DOWNLOAD_DELAY": crawl.delay,
        "DOWNLOAD_DELAY_JITTER": 0,
        "DOWNLOAD_TIMEOUT": crawl.timeout,
        "DOWNLOAD_MAXSIZE": round(crawl.max_file_mb * 1e6),
        "DOWNLOAD_WARNSIZE": 0,
        "CONCURRENT_REQUESTS": 32,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 4,
        "REDIRECT_MAX_TIMES": 10,
        "COOKIES_ENABLED": False,
    }


def component_settings() -> dict[str, dict[str, Any]]:
    """To be merged into the project's settings of these names."""
    return {
        "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER},
        "ITEM_PIPELINES": {"harvester.pipelines.record.RecordPipeline": 350},
        "DOWNLOADER_MIDDLEWARES": dict.fromkeys(_REPLACED_MIDDLEWARES),
    }
