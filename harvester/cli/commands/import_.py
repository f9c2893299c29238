from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from harvester.cli.options import Common, EncodingOption
from harvester.cli.output import report_error
from harvester.core.phrases import counted


def command(
    common: Common,
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Recognised by content.")],
    holdings: Annotated[
        bool,
        typer.Option("--holdings", help="The archive already has these: never deliver them."),
    ] = False,
    encoding: EncodingOption = "",
) -> None:
    """Add BibTeX, RIS, EndNote, CSV and other bibliography files to the catalogue.

    \b
    Example:
      harvester import zotero.bib citavi.ris
    """
    from harvester.sources.bibliographies.importing import import_files

    with common.open_catalogue(create=True) as catalogue:
        summary = import_files(catalogue, files, holdings, encoding, report_error)
    text = (
        f"Read {counted(summary.records, 'record')}. "
        f"The catalogue holds {counted(summary.works, 'work')}, {summary.new:,} of them new."
    )
    all_failed = summary.failures and not summary.records
    common.finish("" if all_failed else text, asdict(summary), summary.failures)
