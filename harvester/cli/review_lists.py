"""The subcommands of `harvester review` that are about lists."""

from typing import Annotated

import typer

from harvester.cli.deciding import Deciding, Note, deciding, read_changes
from harvester.cli.filters import Filters, UnitOption, open_for
from harvester.cli.options import Common, FormatOption, Location, OutputFormat
from harvester.cli.output import print_json, print_text
from harvester.core.errors import HarvesterError, UsageError
from harvester.core.phrases import counted, short_reference

command = typer.Typer()

Url = Annotated[str, typer.Argument(metavar="URL", help="The address of a publication list.")]


@command.command()
def lists(
    common: Common,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many to print.")] = 50,
    unit: UnitOption = "",
) -> None:
    """List the publication lists, those with the most waiting works first.

    \b
    Example:
      harvester review lists
    """
    from harvester.catalogue.query.list_review import waiting_lists

    with open_for(Filters(unit=unit).selection(), common) as catalogue:
        found = waiting_lists(catalogue, 0, limit, unit)
    if not found:
        common.remark("No list has waiting works.")
    for one in found:
        counts = f"{one.waiting:>5,} of {one.entries:>5,} to review"
        text = f"{counts}  {one.url}  {one.owner or ''}".rstrip()
        common.print(text, one._asdict() | {"owner": one.owner and one.owner.inverted()})


@command.command("list")
def list_(
    common: Deciding,
    url: Url,
    accept: Annotated[bool, typer.Option("--accept", help="Approve its works.")] = False,
    reject: Annotated[
        bool, typer.Option("--reject", help="Reject the works that no other source claims.")
    ] = False,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="FIELD=VALUE", help="Give its entries this value."),
    ] = None,
    section: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADING", help="Only the entries under this heading. Repeatable."),
    ] = None,
    owner: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose page it is: a name, a person's id, or ''."),
    ] = None,
    note: Note = "",
) -> None:
    """Decide on a whole list or one section, later entries included. Without options, show it.

    \b
    Example:
      harvester review list https://example.edu/seminar/readings --reject
      harvester review list https://example.edu/~weiss --section Theses --set type=thesis
    """
    from harvester.catalogue.review.list_decisions import judge_list, set_fields
    from harvester.catalogue.review.person_decisions import name_list_owner

    if accept and reject:
        raise UsageError("--accept and --reject exclude each other")
    if section and not (accept or reject or changes):
        raise UsageError("--section goes with --accept, --reject or --set")
    if not (accept or reject or changes or owner is not None):
        _show(url, common)
        return
    values = read_changes(changes or ())
    with deciding(common) as action:
        if owner is not None:
            name_list_owner(action, url, owner)
        if values:
            set_fields(action, url, values, section or ())
        if accept or reject:
            judge_list(action, url, accept, section or (), note)


def _show(url: str, common: Common) -> None:
    from harvester.catalogue.query.list_review import list_contents
    from harvester.catalogue.review.history import actions_on_list

    with common.open_catalogue() as catalogue:
        contents, actions = list_contents(catalogue, url), actions_on_list(catalogue, url)
    if not contents:
        raise HarvesterError(f"{url}: the catalogue has no list at this address")
    above: list[str] = []
    for sighting, work in contents.entries:
        headings = sighting.hit.headings if sighting.hit else []
        id_, status = (work.id, work.status.value) if work else (sighting.key, "unstructured")
        if common.wants_json:
            print_json({"id": id_, "status": status, "headings": headings, "text": sighting.text})
            continue
        if headings != above:
            print_text(" > ".join(above := headings))
        print_text(
            f"  {id_}  {status:<8}  {short_reference(work.record if work else sighting.record)}"
        )
    for action in actions:
        common.remark(f"In force: {action.id}  {', '.join(action.kinds)}, by {action.made_by}")


@command.command()
def teach(
    common: Deciding,
    url: Url,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
) -> None:
    """Apply what a list's corrections show to its other entries, and to later ones.

    \b
    Example:
      harvester review teach https://example.edu/~weiss --dry-run
    """
    from harvester.catalogue.review import decisions, list_decisions

    with common.open_catalogue() as catalogue:
        lesson, decision = list_decisions.preview_lesson(catalogue, url), None
        if lesson.examples and not dry_run:
            with decisions.deciding(catalogue, common.reviewer) as action:
                list_decisions.teach(action, url)
            decision = action.id
    mends = {mend.work.id if mend.work else mend.key: mend.changes for mend in lesson.sure}
    if common.wants_json:
        changes = [{"id": id_, **one._asdict()} for id_, some in mends.items() for one in some]
        print_json({"decision": decision, "works": list(mends), "changes": changes})
        return
    for id_, some in mends.items():
        for field, before, after in some:
            print_text(f"{id_}  {field}: {before or '(empty)'} -> {after or '(empty)'}")
    if not lesson.examples:
        print_text("Nothing to teach: correct one of the list's entries first.")
        return
    verb = "would change" if dry_run else "changed"
    print_text(f"{counted(lesson.examples, 'correction')} {verb} {counted(len(mends), 'entry')}.")
    if lesson.possible:
        print_text(
            f"'harvester serve' offers {counted(len(lesson.possible), 'less certain change')}."
        )
    if decision:
        common.offer_undo(decision)


@command.command()
def examples(location: Location, output_format: FormatOption = OutputFormat.JSONL) -> None:
    """Print every corrected entry as a training example, one JSON object per line.

    \b
    Example:
      harvester review examples > examples.jsonl
    """
    from harvester.catalogue.review.list_decisions import corrected_entries
    from harvester.catalogue.teaching import field_places

    with location.open_catalogue() as catalogue:
        found = corrected_entries(catalogue)
    for url, example in found:
        places = sorted(
            (p.start, p.end, p.field) for p in field_places(example.hit.text, example.right)
        )
        labels = {"record": example.right.to_csl(), "corrected": sorted(example.values)}
        print_json({"url": url, "hit": example.hit.to_json(), "fields": places, **labels})
