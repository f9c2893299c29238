from dataclasses import asdict

from harvester.cli.options import Common
from harvester.cli.output import print_json, print_text
from harvester.core.phrases import command_of

_RUNS_SHOWN = 5
_LABELS = {
    "works": "works",
    "waiting": "  not yet reviewed",
    "approved": "  approved",
    "held": "  held by the archive",
    "with_file": "  with a full text",
    "rejected": "rejected works",
    "doubtful_pairs": "possible duplicates",
    "foreign": "set aside as not ours",
    "unstructured": "unstructured hits",
    "lists": "publication lists",
    "sightings": "sightings",
    "files": "files",
}


def command(common: Common) -> None:
    """Show what the catalogue holds, what waits, and the last runs.

    \b
    Example:
      harvester status --db catalogue.db
    """
    from harvester.catalogue.query.overview import totals
    from harvester.catalogue.store.runs import recent_runs

    with common.open_catalogue() as catalogue:
        figures, runs = asdict(totals(catalogue)), recent_runs(catalogue, _RUNS_SHOWN)
    if common.wants_json:
        past = [
            {"name": r.name, "started": r.started.isoformat(), "summary": r.summary} for r in runs
        ]
        print_json(figures | {"runs": past})
        return
    print_text(catalogue.name)
    for name, label in _LABELS.items():
        print_text(f"{figures[name]:>10,}  {label}")
    if runs:
        print_text("\nLast runs:")
    for run in runs:
        outcome = "running, or killed"
        if run.summary:
            outcome = "{pages:,} pages, {pdfs:,} PDFs, {new:,} new, {failed:,} failed".format_map(
                run.summary
            )
        print_text(
            f"  {run.started.astimezone():%Y-%m-%d %H:%M}  {command_of(run.name):<9} {outcome}"
        )
    if unmerged := figures["unmerged_sightings"]:
        print_text(f"\n{unmerged:,} sightings become works when the present or next harvest ends.")
