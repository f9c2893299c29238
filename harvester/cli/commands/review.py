from pathlib import Path
from typing import Annotated

import typer

from harvester.cli import review_lists
from harvester.cli.deciding import Deciding, Note, deciding, read_changes
from harvester.cli.filters import WorkId
from harvester.cli.options import Common
from harvester.cli.output import print_json, print_text
from harvester.core.errors import UsageError
from harvester.core.phrases import short_reference

command = typer.Typer(
    no_args_is_help=True,
    help="""Approve, reject, correct, merge and split works, or decide on a whole list.

    Decisions outrank every later harvest, and can be undone.

    \b
    Example:
      harvester review approve 3fa9c1d2e07b
    """,
)
command.add_typer(review_lists.command)

WorkIds = Annotated[list[str], typer.Argument(metavar="ID", help="Works' ids.")]


@command.command()
def approve(common: Deciding, ids: WorkIds) -> None:
    """Approve works for delivery.

    \b
    Example:
      harvester review approve 3fa9c1d2e07b 91b04e6a55c3
    """
    with deciding(common) as action:
        for work_id in ids:
            action.approve(work_id)


@command.command()
def reject(common: Deciding, ids: WorkIds, note: Note = "") -> None:
    """Reject works or unstructured hits: they are never exported or delivered.

    \b
    Example:
      harvester review reject 3fa9c1d2e07b --note "written before joining us"
    """
    with deciding(common) as action:
        for subject in ids:
            action.reject(subject, note)


@command.command()
def reopen(common: Deciding, ids: WorkIds) -> None:
    """Put approved or rejected works back into the queue.

    \b
    Example:
      harvester review reopen 3fa9c1d2e07b
    """
    with deciding(common) as action:
        for work_id in ids:
            action.reopen(work_id)


@command.command()
def correct(
    common: Deciding,
    subject: WorkId,
    changes: Annotated[
        list[str], typer.Argument(metavar="FIELD=VALUE", help="An empty value clears the field.")
    ],
) -> None:
    """Correct a work's fields, or make a work of an unstructured hit.

    \b
    Example:
      harvester review correct 3fa9c1d2e07b year=2019 "authors=Weiß, Eva; Kaya, Can"
    """
    values = read_changes(changes)
    with deciding(common) as action:
        action.correct(subject, values)


@command.command()
def merge(common: Deciding, ids: WorkIds) -> None:
    """Make one work of several. All their ids stay valid.

    \b
    Example:
      harvester review merge 3fa9c1d2e07b 91b04e6a55c3
    """
    with deciding(common) as action:
        action.merge(ids)


@command.command()
def keep_apart(common: Deciding, first: WorkId, second: WorkId) -> None:
    """Declare two possible duplicates to be different works.

    \b
    Example:
      harvester review keep-apart 3fa9c1d2e07b 91b04e6a55c3
    """
    with deciding(common) as action:
        action.keep_apart(first, second)


@command.command()
def split(
    common: Deciding,
    work_id: WorkId,
    keys: Annotated[
        list[str], typer.Argument(metavar="SIGHTING", help="Their keys, as `show` lists them.")
    ],
) -> None:
    """Move some of a work's sightings into a work of their own.

    \b
    Example:
      harvester review split 3fa9c1d2e07b 5d1c0b7e9a3f42d8b6e07c1a9f3d5b28
    """
    with deciding(common) as action:
        action.split(work_id, keys)


@command.command()
def permit(
    common: Deciding,
    letter: Annotated[Path, typer.Argument(metavar="LETTER", help="The letter, or its reply.")],
    note: Note = "",
) -> None:
    """Record an author's permission for the files that a letter names.

    \b
    Example:
      harvester review permit letters/weiss-eva-5c1d2e07b3fa.txt --note "reply of 3 May"
    """
    from citation_styles.text.decoding import decode_text
    from harvester.reports.letters import files_named_in

    if not (files := files_named_in(decode_text(letter.read_bytes()))):
        raise UsageError(f"{letter}: no line begins with a file's mark")
    with deciding(common) as action:
        for work_id, digest in files:
            action.clear_rights(work_id, digest, note)


@command.command()
def clear_rights(
    common: Deciding,
    work_id: WorkId,
    file: Annotated[
        str,
        typer.Option(metavar="SHA256", help="The start of its digest, if the work has several."),
    ] = "",
    note: Note = "",
) -> None:
    """Allow a work's file to be delivered with it.

    \b
    Example:
      harvester review clear-rights 3fa9c1d2e07b --note "the author agreed by letter"
    """
    with deciding(common) as action:
        action.clear_rights(work_id, file, note)


@command.command()
def undo(
    common: Deciding,
    decision: Annotated[
        str, typer.Argument(metavar="DECISION", help="As printed when it was made.")
    ],
) -> None:
    """Take back what one command decided.

    \b
    Example:
      harvester review undo 7c41e9d0
    """
    from harvester.catalogue.review import decisions

    with common.open_catalogue() as catalogue:
        decisions.undo(catalogue, decision, common.reviewer)
    common.print(f"Undid {decision}.", {"undone": decision})


@command.command()
def duplicates(common: Common) -> None:
    """List the possible duplicates that wait for `merge` or `keep-apart`.

    \b
    Example:
      harvester review duplicates
    """
    from harvester.catalogue.matching import Reason
    from harvester.catalogue.query.overview import doubtful_pairs

    with common.open_catalogue() as catalogue:
        pairs = doubtful_pairs(catalogue)
    if not pairs:
        common.remark("No possible duplicates are waiting.")
    for first, second, score, reason in pairs:
        if common.wants_json:
            print_json({"works": [first.id, second.id], "score": score, "reason": reason})
            continue
        for work in (first, second):
            print_text(f"{work.id}  {short_reference(work.record)}")
        print_text(f"  {Reason(reason).wording}\n")
