"""What the commands that make decisions have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from harvester.cli.options import Common
from harvester.core.errors import UsageError
from harvester.core.login_name import login_name
from harvester.core.phrases import short_reference

if TYPE_CHECKING:
    from harvester.catalogue.review.decisions import Action

Note = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is never exported.")]


@dataclass
class Deciding(Common):
    by: Annotated[
        str, typer.Option("--by", metavar="NAME", help="Who decides. Default: your login name.")
    ] = ""

    @property
    def reviewer(self) -> str:
        return self.by or login_name()

    def offer_undo(self, action_id: str) -> None:
        self.remark(f"To take this back: harvester review undo {action_id}")


@contextmanager
def deciding(common: Deciding) -> Iterator["Action"]:
    """Afterwards, prints the works as the decision has left them."""
    from harvester.catalogue.query.sent import sent_among
    from harvester.catalogue.review import decisions

    with common.open_catalogue() as catalogue:
        with decisions.deciding(catalogue, common.reviewer) as action:
            yield action
        works = decisions.works_concerned(catalogue, action)
        sent = sent_among(catalogue, [work.id for work in works])
    lines = [
        f"{work.id}  {work.status:<8}  {short_reference(work.record)}"
        + ("  (has gone out already)" if work.id in sent else "")
        for work in works
    ]
    common.print("\n".join(lines), {"decision": action.id, "works": [work.id for work in works]})
    common.offer_undo(action.id)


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
