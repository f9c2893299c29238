"""The options that `crawl` and `crawllog` share."""

from dataclasses import dataclass
from typing import Annotated

import typer

from harvester.cli.option_groups import OptionGroup


@dataclass
class CrawlOptions(OptionGroup):
    """Each outranks the key of its name in the configuration."""

    delay: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help="Pause between requests to one host; a longer Crawl-delay outranks it. "
            "Default: 1.",
        ),
    ] = None
    max_pages: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after this many pages, not counting PDFs.")
    ] = None
    max_hours: Annotated[
        float | None, typer.Option(metavar="HOURS", help="Stop after this time. Default: 8.")
    ] = None
    include: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN", help="Fetch only pages whose URL contains this; * is any text."
        ),
    ] = None
    exclude: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN", help="Fetch nothing whose URL contains this; * is any text."
        ),
    ] = None
    private_networks: Annotated[
        list[str] | None,
        typer.Option(metavar="DOMAIN", help="Let this domain's hosts have private addresses."),
    ] = None
    render: Annotated[
        bool | None,
        typer.Option(
            "--render/--no-render",
            help="Run the scripts of pages that build their list. "
            "Default: if a browser is installed.",
        ),
    ] = None
    contact: Annotated[
        str | None,
        typer.Option(metavar="EMAIL_OR_URL", help="Tell webmasters who runs this crawl."),
    ] = None
