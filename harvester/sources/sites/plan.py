"""What one crawl is to do: explore sites, or fetch again what crawl logs name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from itertools import chain
from pathlib import Path

from harvester.core.captures import Failure
from harvester.core.config.model import Config
from harvester.core.normal_urls import normal_url, origin_of
from harvester.core.sites import Site, is_address, parse_sites
from harvester.sources.crawl_logs import LogEntry, read_crawl_log, select_documents
from harvester.sources.sites.scope import Scope


@dataclass(frozen=True)
class Plan:
    """A crawl resumes the unfinished one with the same `name`."""

    name: str
    scope: Scope
    follows_links: bool


def plan_for_sites(sites: Sequence[Site], config: Config) -> Plan:
    name = " ".join(["uni", *sorted(site.start_urls[0] for site in sites)])
    return Plan(name, _scope(config, sites, named=sites), follows_links=True)


def plan_for_logs(
    paths: Sequence[Path], urls: Sequence[str], domains: Sequence[Site], config: Config
) -> Plan:
    sites = [Site.parse(str(origin)) for origin in set(map(origin_of, urls))]
    # Whoever hands in a log of 127.0.0.1 means their own machine. Any other private address may
    # be one that the logged crawler was lured to, or belong to somebody else's network.
    local = [site for site in sites if _is_this_machine(site.host)]
    name = " ".join(["crawllog", *sorted(str(path.absolute()) for path in paths)])
    return Plan(name, _scope(config, sites, named=[*domains, *local]), follows_links=False)


def logged_documents(
    paths: Sequence[Path],
    domains: Sequence[Site],
    config: Config,
    skipped: Counter[str] | None = None,
) -> Iterator[LogEntry | Failure]:
    """The pages and PDFs that the logs' crawler got, within `domains` if there are any."""
    patterns = Scope(domains, include=config.crawl.include, exclude=config.crawl.exclude)
    for entry in select_documents(chain.from_iterable(map(read_crawl_log, paths)), skipped):
        if isinstance(entry, Failure):
            yield entry
        elif (url := normal_url(entry.url)) and not patterns.excludes(url):
            included = entry.kind == "pdf" or patterns.includes(url)
            if included and (not domains or patterns.covers(origin_of(url))):
                yield entry


def _scope(config: Config, sites: Sequence[Site], named: Sequence[Site]) -> Scope:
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


def _is_this_machine(host: str) -> bool:
    return host == "localhost" or (is_address(host) and ip_address(host).is_loopback)
