from pathlib import Path
from typing import Annotated

import typer

from harvester.cli.options import Common


def command(
    common: Common,
    sites: Annotated[
        list[str], typer.Argument(metavar="DOMAIN_OR_URL", help="What to crawl each night.")
    ],
    contact: Annotated[
        str, typer.Option(metavar="EMAIL_OR_URL", help="Where webmasters can reach you.")
    ] = "",
) -> None:
    """Write a commented harvester.toml, with which `nightly` works at once.

    \b
    Example:
      harvester init example.edu --contact library@example.edu
    """
    from harvester.core.config import CONFIG_FILE_NAME, find_config_file
    from harvester.nightly.first_config import write_first_config

    path, db = find_config_file(common.config_file) or Path(CONFIG_FILE_NAME), common.db
    if db and "://" not in db:
        db = str(Path(db).expanduser().absolute())
    write_first_config(path, sites, contact, db or "catalogue.db")
    text = (
        f"Wrote {path}. Name your archive's OAI-PMH interface there, so that nothing it holds is "
        "delivered.\nNext: 'harvester nightly --dry-run', then 'harvester nightly' from cron."
    )
    common.finish(text, {"config": str(path)})
