"""Which of the addresses in crawl logs are to be fetched again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from harvester.core.captures import Failure
from harvester.core.config.crawl import CrawlConfig
from harvester.core.normal_urls import normal_url, origin_of
from harvester.core.sites import Site, is_loopback, parse_sites
from harvester.sources.crawl_logs import LogEntry, read_crawl_log, select_documents
from harvester.sources.sites.scope import Scope


def logged_documents(
    paths: Sequence[Path], domains: Sequence[Site], config: CrawlConfig, skipped: Counter[str]
) -> Iterator[LogEntry | Failure]:
    """The pages and PDFs that the logs' crawler got, within `domains` if there are any."""
    scope = Scope(config, (), ())
    for entry in select_documents(chain.from_iterable(map(read_crawl_log, paths)), skipped):
        if isinstance(entry, Failure):
            yield entry
        elif (url := normal_url(entry.url)) and not scope.excludes(url):
            is_covered = not domains or any(site.covers(origin_of(url)) for site in domains)
            if is_covered and (entry.kind == "pdf" or scope.includes(url)):
                yield entry


def scope_of_log(urls: Sequence[str], domains: Sequence[Site], config: CrawlConfig) -> Scope:
    origins = Counter(map(origin_of, urls))
    local = [origin for origin in origins if is_loopback(origin.host)]
    # Whoever hands in a log of 127.0.0.1 means their own machine. But among other hosts, a private
    # address may be one that the logged crawler was lured to.
    is_local_log = 2 * sum(origins[origin] for origin in local) >= len(urls)
    named = [*domains, *parse_sites(map(str, local if is_local_log else ()))]
    return Scope(config, parse_sites(map(str, origins)), named)
