"""`harvester crawllog`."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli import crawl_options
from harvester.cli.harvest import harvest
from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import print_json, print_text, report_error
from harvester.core.config import load_config

if TYPE_CHECKING:
    from harvester.core.captures import Failure
    from harvester.sources.crawl_logs import LogEntry


def command(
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
    delay: crawl_options.DelayOption = None,
    max_pages: crawl_options.MaxPagesOption = None,
    max_hours: crawl_options.MaxHoursOption = None,
    include: crawl_options.IncludeOption = None,
    exclude: crawl_options.ExcludeOption = None,
    private_networks: crawl_options.PrivateNetworksOption = None,
    render: crawl_options.RenderOption = None,
    contact: crawl_options.ContactOption = None,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Fetch again the pages and PDFs that another crawler's log names, and harvest them.

    \b
    Example:
      harvester crawllog crawl.log --list
      harvester crawllog crawl.log.gz --domain example.edu
    """
    from harvester.core.sites import parse_sites
    from harvester.sources.crawl_logs.refetching import logged_documents

    config = load_config(config_file, db).with_crawl_options(
        contact=contact,
        delay=delay,
        max_pages=max_pages,
        max_hours=max_hours,
        include=include,
        exclude=exclude,
        private_networks=private_networks,
        render=render,
    )
    if list_only:
        logged = logged_documents(paths, parse_sites(domain or ()), config.crawl, Counter())
        _print(logged, output_format)
    else:
        harvest("crawllog", config, output_format, path=paths, domain=domain or ())


def _print(entries: Iterable["LogEntry | Failure"], output_format: OutputFormat) -> None:
    from harvester.core.captures import Failure

    failed = False
    for entry in entries:
        if isinstance(entry, Failure):
            report_error(str(entry))
            failed = True
        elif output_format is OutputFormat.JSONL:
            print_json({"url": entry.url, "kind": entry.kind})
        else:
            print_text(entry.url)
    if failed:
        raise typer.Exit(1)
