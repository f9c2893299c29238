from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import print_json, print_text, report_error

if TYPE_CHECKING:
    from harvester.sources.authorities import Finding


def command(
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after this many requests to each.")
    ] = None,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Complete works from Crossref, DataCite or OpenAlex, where title, authors and year agree.

    This sends each work's DOI, or its title, authors, year and venue, to the services that
    `enrich.authorities` names. By default that is Crossref.

    \b
    Example:
      harvester enrich --limit 500
    """
    from harvester.catalogue.store.database import Catalogue
    from harvester.core.config import load_config
    from harvester.sources.authorities import Outcome, enrich_works

    config = load_config(config_file, db)
    works: dict[Outcome, set[str]] = {outcome: set() for outcome in Outcome}
    with Catalogue.open(config.db) as catalogue:
        findings = enrich_works(
            catalogue, config.enrich, contact=config.contact, max_requests=limit
        )
        with closing(findings):
            for finding in findings:
                works[finding.outcome].add(finding.work_id)
                _show(finding, output_format)
    if output_format is OutputFormat.TEXT:
        checked = set().union(*works.values())
        print_text(f"Completed {len(works[Outcome.ENRICHED]):,} of {len(checked):,} works checked.")
    if works[Outcome.FAILED]:
        raise typer.Exit(1)


def _show(finding: "Finding", output_format: OutputFormat) -> None:
    if finding.error:
        report_error(f"{finding.work_id}: {finding.error}")
    if output_format is OutputFormat.JSONL:
        print_json(asdict(finding))
    else:
        print_text(
            f"{finding.work_id}  {finding.authority}  {finding.outcome:<13}  {finding.title}"
        )
