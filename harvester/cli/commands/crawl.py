from typing import Annotated

import typer

from harvester.cli.crawl_options import CrawlOptions
from harvester.cli.harvest import harvest
from harvester.cli.options import Common


def command(
    crawl: CrawlOptions,
    common: Common,
    sites: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="DOMAIN_OR_URL",
            help="Domains, hosts with a port, or start URLs. Default: crawl.sites.",
        ),
    ] = None,
    max_depth: Annotated[
        int | None, typer.Option(metavar="N", help="Links to follow in a row. Default: 20.")
    ] = None,
    allowed_hosts: Annotated[
        list[str] | None,
        typer.Option("--allowed-hosts", metavar="HOST", help="Also follow links to this host."),
    ] = None,
    offsite_pdfs: Annotated[
        bool | None, typer.Option("--offsite-pdfs", help="Also fetch PDFs from other domains.")
    ] = None,
) -> None:
    """Crawl a live site for its publication lists and their PDFs.

    Covers subdomains, obeys robots.txt, and fetches only what has changed since the last crawl.
    After an interruption, the same command resumes.

    \b
    Example:
      harvester crawl example.edu --contact library@example.edu
      harvester crawl https://cs.example.edu/people/ --max-pages 500 --exclude /intranet/
    """
    config = common.config.with_crawl_options(
        **vars(crawl),
        max_depth=max_depth,
        allowed_hosts=allowed_hosts,
        offsite_pdfs=offsite_pdfs,
    )
    harvest("uni", config, common.output_format, domain=sites or ())
