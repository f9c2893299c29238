from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.options import Common
from harvester.core.errors import UsageError
from harvester.core.phrases import counted

if TYPE_CHECKING:
    from harvester.privacy.forget import Forgotten


def command(
    common: Common,
    url: Annotated[
        str, typer.Option("--url", metavar="URL", help="A page or file; with a final /, all below.")
    ] = "",
    site: Annotated[str, typer.Option(metavar="HOST", help="A host with its subdomains.")] = "",
    person: Annotated[
        str, typer.Option(metavar="NAME", help="Every work that is surely theirs.")
    ] = "",
    work_ids: Annotated[
        list[str] | None,
        typer.Option("--work", metavar="ID", help="A doubtful work that is this person's, too."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    lift: Annotated[
        bool, typer.Option("--lift", help="Let it be harvested again. Nothing is restored.")
    ] = False,
    show: Annotated[bool, typer.Option("--list", help="List what is being kept out.")] = False,
) -> None:
    """Erase a URL, a site or a person for good, and keep it out from now on.

    \b
    Example:
      harvester forget --person "Weiß, Eva" --dry-run
    """
    from harvester.catalogue.store.exclusions import ExclusionKind
    from harvester.privacy.forget import exclusion_value, forget, kept_out
    from harvester.privacy.forget import lift as lift_exclusion

    options = {ExclusionKind.URL: url, ExclusionKind.SITE: site, ExclusionKind.PERSON: person}
    given = [(kind, text) for kind, text in options.items() if text]
    if len(given) + show != 1 or (lift and dry_run):
        raise UsageError(
            "give one of --url, --site, --person and --list; and --lift or --dry-run, not both"
        )
    if work_ids and (lift or not person):
        raise UsageError("--work goes with --person, and not with --lift")
    with common.open_catalogue() as catalogue:
        if show:
            return _list(kept_out(catalogue), common)
        kind, value = given[0][0], exclusion_value(*given[0])
        if lift:
            lift_exclusion(catalogue, kind, value)
            return common.finish(f"{value} may be harvested again.", {"lifted": value})
        result = forget(catalogue, common.config, kind, value, dry_run, work_ids or ())
    return common.finish(_describe(result, dry_run), asdict(result), result.failures)


def _list(entries: list[tuple[str, str]], common: Common) -> None:
    if not entries:
        common.remark("Nothing is kept out.")
    for kind, value in entries:
        common.print(f"{kind:<7} {value}", {"kind": kind, "value": value})


def _describe(result: "Forgotten", dry_run: bool) -> str:
    counts = (
        f"{counted(len(result.works), 'work')}, {counted(result.sightings, 'sighting')}, "
        f"{counted(result.files, 'file')} and "
        f"{counted(result.reports, 'report')}"
    )
    if dry_run:
        lines = [f"Would erase {counts}, and their WARC records."]
        lines.append(f"Would remove or rewrite {counted(result.packages, 'package')}.")
    else:
        lines = [f"Erased {counts}, and {counted(result.warc_records, 'WARC record')}."]
        lines.append(
            f"Removed or rewrote {counted(result.packages, 'package')}. It stays out from now on."
        )
    for heading, works in (
        ("Works:", result.erased),
        ("Doubtful, so kept but not delivered (approve, or add --work ID):", result.doubtful),
    ):
        if works:
            lines += [heading, *(f"  {work.id}  {work.title}  {work.url}" for work in works)]
    if result.pages:
        lines += ["Captures:", *(f"  {url}" for url in result.pages)]
    lines += ["Out of reach:", *(f"  {place}" for place in result.out_of_reach)]
    lines.append("  your backups and exports, and mentions within other papers and entries")
    return "\n".join(lines)
