from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from harvester.cli.options import Common
from harvester.core.phrases import counted


def command(
    common: Common,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    warcs: Annotated[bool, typer.Option("--warcs", help="Copy our own WARC files too.")] = False,
) -> None:
    """Copy the catalogue and its files, even while a harvest runs.

    The copy is an ordinary SQLite catalogue: to restore it, point --db at it.

    \b
    Example:
      harvester backup backups/2026-01-31
    """
    from harvester.catalogue.store.backup import back_up

    with common.open_catalogue() as catalogue:
        backup = back_up(catalogue, common.config, folder, warcs)
    copied = f"{counted(backup.files, 'file')} and {counted(backup.warcs, 'WARC')}"
    text = f"Copied the catalogue, {copied} to {folder}."
    common.finish(text, asdict(backup), backup.failures)
