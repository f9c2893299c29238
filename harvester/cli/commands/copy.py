from typing import Annotated

import typer

from harvester.cli.options import Common


def command(
    common: Common,
    destination: Annotated[
        str, typer.Argument(metavar="PATH_OR_URL", help="An empty database, or a new file.")
    ],
) -> None:
    """Copy the catalogue into another database, as from SQLite to PostgreSQL.

    Ids, decisions and deliveries carry over. The file store stays where it is.

    \b
    Example:
      harvester copy postgresql://harvester@localhost/harvester --db catalogue.db
    """
    from harvester.catalogue.store.database import Catalogue
    from harvester.catalogue.store.upkeep import copy_catalogue

    with common.open_catalogue() as source, Catalogue.open(destination, create=True) as copy:
        rows = copy_catalogue(source, copy)
    text = (
        f"Copied {rows:,} rows to {copy.name}.\n"
        f'Next: set db to it in harvester.toml, and files = "{common.config.files_location}".'
    )
    common.finish(text, {"rows": rows})
