from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from harvester.cli.options import (
    ConfigOption,
    DatabaseOption,
    EncodingOption,
    FormatOption,
    OutputFormat,
    open_catalogue,
)
from harvester.cli.output import finish, report_error
from harvester.core.phrases import counted


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Recognised by content.")],
    holdings: Annotated[
        bool,
        typer.Option("--holdings", help="The archive already has these: never deliver them."),
    ] = False,
    encoding: EncodingOption = "",
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Add BibTeX, RIS, EndNote, CSV and other bibliography files to the catalogue.

    \b
    Example:
      harvester import zotero.bib citavi.ris
    """
    from harvester.sources.bibliographies.importing import import_files

    with open_catalogue(config_file, db, create=True) as catalogue:
        summary = import_files(catalogue, files, holdings, encoding, report_error)
    text = (
        f"Read {counted(summary.records, 'record')}. "
        f"The catalogue holds {counted(summary.works, 'work')}, {summary.new:,} of them new."
    )
    all_failed = summary.failures and not summary.records
    finish(output_format, "" if all_failed else text, asdict(summary), summary.failures)
