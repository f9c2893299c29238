from typing import Annotated

import typer

from harvester.cli.harvest import harvest
from harvester.cli.options import Common


def command(
    common: Common,
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH",
            help="WARC, ARC or WACZ files, folders, globs or s3:// URLs. Default: warcs/.",
        ),
    ] = None,
    domains: Annotated[
        list[str] | None,
        typer.Option(
            "--domain",
            metavar="DOMAIN",
            help="Read only this domain and its subdomains. May be repeated.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at tcp://HOST:PORT."),
    ] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Start afresh instead of resuming.")
    ] = False,
) -> None:
    """Harvest from web archives, without the network.

    An interrupted replay resumes when the same command is run again.

    \b
    Example:
      harvester replay /data/crawl-2019/ --domain example.edu
    """

    harvest(
        "warc",
        common.config,
        common.output_format,
        path=paths or (),
        domain=domains or (),
        scheduler=scheduler,
        restart=restart,
    )
