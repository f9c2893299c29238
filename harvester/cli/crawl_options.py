"""The options that `crawl` and `crawllog` share. Each outranks its key in the [crawl] table."""

from typing import Annotated

import typer

DelayOption = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        help="Pause between requests to one host; a longer Crawl-delay outranks it. Default: 1.",
    ),
]
MaxPagesOption = Annotated[
    int | None, typer.Option(metavar="N", help="Stop after this many pages, not counting PDFs.")
]
MaxHoursOption = Annotated[
    float | None, typer.Option(metavar="HOURS", help="Stop after this time. Default: 8.")
]
IncludeOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATTERN", help="Fetch only pages whose URL contains this; * is any text."
    ),
]
ExcludeOption = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Fetch nothing whose URL contains this; * is any text."),
]
PrivateNetworksOption = Annotated[
    list[str] | None,
    typer.Option(metavar="DOMAIN", help="Let this domain's hosts have private addresses."),
]
RenderOption = Annotated[
    bool | None,
    typer.Option(
        "--render/--no-render",
        help="Run the scripts of pages that build their list. Default: if a browser is installed.",
    ),
]
ContactOption = Annotated[
    str | None, typer.Option(metavar="EMAIL_OR_URL", help="Tell webmasters who runs this crawl.")
]
