"""`harvester crawl`."""

from typing import Annotated

import typer

from harvester.cli import crawl_options
from harvester.cli.harvest import harvest
from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.core.config import load_config


def command(
    sites: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="DOMAIN_OR_URL",
            help="Domains, hosts with a port, or start URLs. Default: crawl.sites.",
        ),
    ] = None,
    delay: crawl_options.DelayOption = None,
    max_pages: crawl_options.MaxPagesOption = None,
    max_hours: crawl_options.MaxHoursOption = None,
    max_depth: Annotated[
        int | None, typer.Option(metavar="N", help="Links to follow in a row. Default: 20.")
    ] = None,
    include: crawl_options.IncludeOption = None,
    exclude: crawl_options.ExcludeOption = None,
    allowed_hosts: Annotated[
        list[str] | None,
        typer.Option("--allowed-hosts", metavar="HOST", help="Also follow links to this host."),
    ] = None,
    offsite_pdfs: Annotated[
        bool | None, typer.Option("--offsite-pdfs", help="Also fetch PDFs from other domains.")
    ] = None,
    private_networks: crawl_options.PrivateNetworksOption = None,
    render: crawl_options.RenderOption = None,
    contact: crawl_options.ContactOption = None,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Crawl a live site for its publication lists and their PDFs.

    Covers subdomains, obeys robots.txt, and fetches only what has changed since the last crawl.
    After an interruption, the same command resumes.

    \b
    Example:
      harvester crawl example.edu --contact library@example.edu
      harvester crawl https://cs.example.edu/people/ --max-pages 500 --exclude /intranet/
    """
    config = load_config(config_file, db).with_crawl_options(
        contact=contact,
        delay=delay,
        max_pages=max_pages,
        max_hours=max_hours,
        max_depth=max_depth,
        include=include,
        exclude=exclude,
        allowed_hosts=allowed_hosts,
        offsite_pdfs=offsite_pdfs,
        private_networks=private_networks,
        render=render,
    )
    harvest("uni", config, output_format, domain=sites or ())
