from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.options import Common
from harvester.cli.output import report_error

if TYPE_CHECKING:
    from harvester.sources.authorities import Finding


def command(
    common: Common,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after this many requests to each.")
    ] = None,
) -> None:
    """Complete works from Crossref, DataCite or OpenAlex, where title, authors and year agree.

    This sends each work's DOI, or its title, authors, year and venue, to the services that
    `enrich.authorities` names. By default that is Crossref.

    \b
    Example:
      harvester enrich --limit 500
    """
    from harvester.sources.authorities import Outcome, enrich_works

    works: dict[Outcome, set[str]] = {outcome: set() for outcome in Outcome}
    with common.open_catalogue() as catalogue:
        findings = enrich_works(
            catalogue, common.config.enrich, contact=common.config.contact, max_requests=limit
        )
        with closing(findings):
            for finding in findings:
                works[finding.outcome].add(finding.work_id)
                _show(finding, common)
    checked = set().union(*works.values())
    common.remark(f"Completed {len(works[Outcome.ENRICHED]):,} of {len(checked):,} works checked.")
    if works[Outcome.FAILED]:
        raise typer.Exit(1)


def _show(finding: "Finding", common: Common) -> None:
    if finding.error:
        report_error(f"{finding.work_id}: {finding.error}")
    text = f"{finding.work_id}  {finding.authority}  {finding.outcome:<13}  {finding.title}"
    common.print(text, asdict(finding))
