from dataclasses import asdict
from typing import Annotated

import typer

from harvester.cli.options import Common
from harvester.core.phrases import counted


def command(
    common: Common,
    papers: Annotated[
        bool, typer.Option("--papers", help="Also read every stored file again.")
    ] = False,
) -> None:
    """Parse and merge the stored hits again, keeping all decisions.

    Run it after an upgrade or after adding a citation style. It fetches nothing.

    \b
    Example:
      harvester reparse --papers
    """
    from harvester.sources.reparse import reparse

    with common.open_catalogue() as catalogue:
        summary = reparse(catalogue, common.config, papers)
    text = (
        f"Read {counted(summary.entries, 'entry')} and {counted(summary.files, 'file')} again; "
        f"{counted(summary.changed, 'entry')} changed. "
        f"The catalogue holds {counted(summary.works, 'work')}."
    )
    common.finish(text, asdict(summary), summary.failures)
