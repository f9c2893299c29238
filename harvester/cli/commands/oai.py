from typing import Annotated

import typer

from harvester.cli.harvest import harvest
from harvester.cli.options import Common


def command(
    common: Common,
    url: Annotated[str, typer.Argument(metavar="URL", help="The repository's OAI-PMH base URL.")],
    set_spec: Annotated[
        str | None, typer.Option("--set", metavar="SPEC", help="Harvest this set only.")
    ] = None,
    prefix: Annotated[
        str, typer.Option(help="The repository's metadata prefix for Dublin Core or MODS.")
    ] = "oai_dc",
    holdings: Annotated[
        bool, typer.Option("--holdings", help="This is our archive: mark its works as held.")
    ] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Read every record, not only the changes.")
    ] = False,
    trust_list: Annotated[
        bool,
        typer.Option("--trust-list", help="Like --full, and accept a suspiciously short list."),
    ] = False,
) -> None:
    """Harvest a repository over OAI-PMH; later runs fetch only changes and deletions.

    \b
    Example:
      harvester oai https://repository.example.edu/oai --holdings
    """

    harvest(
        "oai",
        common.config,
        common.output_format,
        url=url,
        set=set_spec,
        prefix=prefix,
        holdings=holdings,
        full=full,
        trust_list=trust_list,
    )
