from typing import Annotated

import typer

from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import print_json, print_text, report_error
from harvester.core.phrases import counted


def command(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Harvest, and show what would be sent; send nothing.")
    ] = False,
    no_harvest: Annotated[
        bool, typer.Option("--no-harvest", help="Only read the holdings and deliver.")
    ] = False,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Harvest, deliver what the archive lacks, and report. For cron or a timer.

    \b
    Example:
      harvester nightly --config /srv/harvester/harvester.toml
    """
    from harvester.cli.harvest import progress
    from harvester.core.config import load_config
    from harvester.nightly.night import run_night
    from harvester.nightly.report import text_report

    config = load_config(config_file, db)
    with progress() as watch:
        outcome = run_night(config, dry_run=dry_run, harvest=not no_harvest, watch=watch)
    if output_format is OutputFormat.JSONL:
        print_json(outcome.to_json() | ({"would_deliver": outcome.previews()} if dry_run else {}))
    else:
        print_text(text_report(outcome))
    if failures := outcome.failures:
        others = f" (and {counted(len(failures) - 1, 'more failure')})" if failures[1:] else ""
        report_error(f"{failures[0]}{others}")
        raise typer.Exit(1)
