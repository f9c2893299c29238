from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import finish
from harvester.core.phrases import counted


def command(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    warcs: Annotated[bool, typer.Option("--warcs", help="Copy our own WARC files too.")] = False,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Copy the catalogue and its files, even while a harvest runs.

    The copy is an ordinary SQLite catalogue: to restore it, point --db at it.

    \b
    Example:
      harvester backup backups/2026-01-31
    """
    from harvester.catalogue.store.backup import back_up
    from harvester.catalogue.store.database import Catalogue
    from harvester.core.config import load_config

    config = load_config(config_file, db)
    with Catalogue.open(config.db) as catalogue:
        backup = back_up(catalogue, config, folder, warcs)
    copied = f"{counted(backup.files, 'file')} and {counted(backup.warcs, 'WARC')}"
    text = f"Copied the catalogue, {copied} to {folder}."
    finish(output_format, text, asdict(backup), backup.failures)
