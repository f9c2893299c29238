import sys
from contextlib import suppress
from typing import Annotated

import typer

from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import print_json, print_text


def command(
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="Default: 8000. 0 takes a free one."),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Default: 127.0.0.1. Others need accounts."),
    ] = None,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Review and browse the catalogue in a browser; offer it as an API and by OAI-PMH.

    \b
    Example:
      harvester serve --db catalogue.db --port 8000
    """
    from harvester.core.config import load_config
    from harvester.web.server import open_server

    config = load_config(config_file, db)
    given = {name: value for name, value in (("host", host), ("port", port)) if value is not None}
    config = config.model_copy(update={"web": config.web.model_copy(update=given)})
    with open_server(config) as server, suppress(KeyboardInterrupt):
        if output_format is OutputFormat.JSONL:
            print_json({"url": server.url})
        else:
            print_text(f"Open {config.web.url or server.url}/ in a browser. Ctrl-C ends.")
        sys.stdout.flush()
        server.run()
