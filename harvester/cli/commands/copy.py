from typing import Annotated

import typer

from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import finish


def command(
    destination: Annotated[
        str, typer.Argument(metavar="PATH_OR_URL", help="An empty database, or a new file.")
    ],
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Copy the catalogue into another database, as from SQLite to PostgreSQL.

    Ids, decisions and deliveries carry over. The file store stays where it is.

    \b
    Example:
      harvester copy postgresql://harvester@localhost/harvester --db catalogue.db
    """
    from harvester.catalogue.store.database import Catalogue
    from harvester.catalogue.store.upkeep import copy_catalogue
    from harvester.core.config import load_config

    config = load_config(config_file, db)
    with Catalogue.open(config.db) as source, Catalogue.open(destination, create=True) as copy:
        rows = copy_catalogue(source, copy)
    text = (
        f"Copied {rows:,} rows to {copy.name}.\n"
        f'Next: set db to it in harvester.toml, and files = "{config.files_location}".'
    )
    finish(output_format, text, {"rows": rows})
