from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.crawl_options import CrawlOptions
from harvester.cli.harvest import harvest
from harvester.cli.options import Common
from harvester.cli.output import report_error

if TYPE_CHECKING:
    from harvester.core.captures import Failure
    from harvester.sources.crawl_logs import LogEntry


def command(
    crawl: CrawlOptions,
    common: Common,
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH",
            help="Logs of Heritrix, Browsertrix, wget or Scrapy, or CDX or CDXJ files.",
        ),
    ],
    list_only: Annotated[
        bool, typer.Option("--list", help="Print the URLs instead of fetching them.")
    ] = False,
    domain: Annotated[
        list[str] | None,
        typer.Option("--domain", metavar="DOMAIN", help="Only this domain and its subdomains."),
    ] = None,
) -> None:
    """Fetch again the pages and PDFs that another crawler's log names, and harvest them.

    \b
    Example:
      harvester crawllog crawl.log --list
      harvester crawllog crawl.log.gz --domain example.edu
    """
    from harvester.core.sites import parse_sites
    from harvester.sources.crawl_logs.refetching import logged_documents

    config = common.config.with_crawl_options(**vars(crawl))
    if list_only:
        logged = logged_documents(paths, parse_sites(domain or ()), config.crawl, Counter())
        _print(logged, common)
    else:
        harvest("crawllog", config, common.output_format, path=paths, domain=domain or ())


def _print(entries: Iterable["LogEntry | Failure"], common: Common) -> None:
    from harvester.core.captures import Failure

    failed = False
    for entry in entries:
        if isinstance(entry, Failure):
            report_error(str(entry))
            failed = True
        else:
            common.print(entry.url, {"url": entry.url, "kind": entry.kind})
    if failed:
        raise typer.Exit(1)
