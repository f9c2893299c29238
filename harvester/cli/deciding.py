"""What the commands that make decisions have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from harvester.cli.options import OutputFormat, open_catalogue
from harvester.cli.output import print_json, print_text
from harvester.core.errors import UsageError
from harvester.core.login_name import login_name
from harvester.core.phrases import one_line

if TYPE_CHECKING:
    from harvester.catalogue.review.decisions import Action

Person = Annotated[
    str, typer.Option("--by", metavar="NAME", help="Who decides. Default: your login name.")
]
Note = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is never exported.")]


@contextmanager
def deciding(
    config_file: Path | None, db: str | None, person: str, output_format: OutputFormat
) -> Iterator["Action"]:
    """Afterwards, prints the works as the decision has left them."""
    from harvester.catalogue.query.sent import sent_among
    from harvester.catalogue.review import decisions

    with open_catalogue(config_file, db) as catalogue:
        with decisions.deciding(catalogue, person or login_name()) as action:
            yield action
        works = decisions.works_concerned(catalogue, action)
        sent = sent_among(catalogue, [work.id for work in works])
    if output_format is OutputFormat.JSONL:
        print_json({"decision": action.id, "works": [work.id for work in works]})
        return
    for work in works:
        remark = "  (has gone out already)" if work.id in sent else ""
        print_text(f"{work.id}  {work.status:<8}  {one_line(work.record)}{remark}")
    print_text(f"To take this back: harvester review undo {action.id}")


def read_changes(changes: Sequence[str]) -> dict[str, Any]:
    """Each is FIELD=VALUE."""
    from harvester.catalogue.review.corrections import field_values

    texts = {}
    for change in changes:
        name, equals, text = change.partition("=")
        if not equals:
            raise UsageError(f"{change}: expected FIELD=VALUE")
        texts[name] = text
    return field_values(texts)
