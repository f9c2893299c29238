import sys
from contextlib import suppress
from typing import Annotated

import typer

from harvester.cli.options import Common


def command(
    common: Common,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="Default: 8000. 0 takes a free one."),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Default: 127.0.0.1. Others need accounts."),
    ] = None,
) -> None:
    """Review and browse the catalogue in a browser; offer it as an API and by OAI-PMH.

    \b
    Example:
      harvester serve --db catalogue.db --port 8000
    """
    from harvester.web.server import open_server

    given = {name: value for name, value in (("host", host), ("port", port)) if value is not None}
    config = common.config.model_copy(update={"web": common.config.web.model_copy(update=given)})
    with open_server(config) as server, suppress(KeyboardInterrupt):
        text = f"Open {config.web.url or server.url}/ in a browser. Ctrl-C ends."
        common.print(text, {"url": server.url})
        sys.stdout.flush()
        server.run()
