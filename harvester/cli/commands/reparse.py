from dataclasses import asdict
from typing import Annotated

import typer

from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import finish
from harvester.core.phrases import counted


def command(
    papers: Annotated[
        bool, typer.Option("--papers", help="Also read every stored file again.")
    ] = False,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Parse and merge the stored hits again, keeping all decisions.

    Run it after an upgrade or after adding a citation style. It fetches nothing.

    \b
    Example:
      harvester reparse --papers
    """
    from harvester.catalogue.store.database import Catalogue
    from harvester.core.config import load_config
    from harvester.sources.reparse import reparse

    config = load_config(config_file, db)
    with Catalogue.open(config.db) as catalogue:
        summary = reparse(catalogue, config, papers)
    text = (
        f"Read {counted(summary.entries, 'entry')} and {counted(summary.files, 'file')} again; "
        f"{counted(summary.changed, 'entry')} changed. "
        f"The catalogue holds {counted(summary.works, 'work')}."
    )
    finish(output_format, text, asdict(summary), summary.failures)
