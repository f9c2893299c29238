from typing import Annotated

import typer

from harvester.cli.options import Common
from harvester.cli.output import report_error
from harvester.core.phrases import counted


def command(
    common: Common,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Harvest, and show what would be sent; send nothing.")
    ] = False,
    no_harvest: Annotated[
        bool, typer.Option("--no-harvest", help="Only read the holdings and deliver.")
    ] = False,
) -> None:
    """Harvest, deliver what the archive lacks, and report. For cron or a timer.

    \b
    Example:
      harvester nightly --config /srv/harvester/harvester.toml
    """
    from harvester.cli.harvest import progress
    from harvester.nightly.night import run_night
    from harvester.nightly.report import text_report

    with progress() as watch:
        outcome = run_night(common.config, dry_run=dry_run, harvest=not no_harvest, watch=watch)
    previews = {"would_deliver": outcome.previews()} if dry_run else {}
    common.print(text_report(outcome), outcome.to_json() | previews)
    if failures := outcome.failures:
        others = f" (and {counted(len(failures) - 1, 'more failure')})" if failures[1:] else ""
        report_error(f"{failures[0]}{others}")
        raise typer.Exit(1)
