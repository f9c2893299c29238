"""The plan for fetching again what crawl logs name."""

from collections.abc import Iterator, Sequence
from ipaddress import ip_address
from itertools import chain
from pathlib import Path

from harvester.core.captures import Failure
from harvester.core.config.model import Config
from harvester.crawl.focus import START
from harvester.crawl.plan import Plan, scope_of
from harvester.crawl.scope import Scope, Site, is_address
from harvester.crawl.target import Kind, Target
from harvester.crawl.urls import normal_url, origin_of
from harvester.sources.crawl_logs import LogEntry, read_crawl_log, select_documents


def logged_documents(
    paths: Sequence[Path], domains: Sequence[Site], config: Config
) -> Iterator[LogEntry | Failure]:
    """The pages and PDFs that the logs' crawler got, within `domains` if there are any."""
    patterns = Scope(domains, include=config.crawl.include, exclude=config.crawl.exclude)
    for entry in select_documents(chain.from_iterable(map(read_crawl_log, paths))):
        if isinstance(entry, Failure):
            yield entry
        elif (url := normal_url(entry.url)) and not patterns.excludes(url):
            included = entry.kind == "pdf" or patterns.includes(url)
            if included and (not domains or patterns.covers(origin_of(url))):
                yield entry


def plan_from_logs(
    paths: Sequence[Path], domains: Sequence[Site], config: Config
) -> tuple[Plan, list[Failure]]:
    targets, failures = [], []
    for entry in logged_documents(paths, domains, config):
        if isinstance(entry, Failure):
            failures.append(entry)
        else:
            kind = Kind.DOCUMENT if entry.kind == "pdf" else Kind.PAGE
            targets.append(Target(normal_url(entry.url), kind, START))
    sites = [Site.parse(str(origin)) for origin in {origin_of(each.url) for each in targets}]
    # Whoever hands in a log of 127.0.0.1 means their own machine. Any other private address may
    # be one that the logged crawler was lured to, or belong to somebody else's network.
    local = [site for site in sites if _is_this_machine(site.host)]
    name = " ".join(["crawllog", *sorted(str(path.absolute()) for path in paths)])
    scope = scope_of(config, sites, named=[*domains, *local])
    return Plan(name=name, scope=scope, targets=targets), failures


def _is_this_machine(host: str) -> bool:
    return host == "localhost" or (is_address(host) and ip_address(host).is_loopback)
