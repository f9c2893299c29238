"""What the commands that find works have in common."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.options import Common
from harvester.cli.output import print_json, print_text

if TYPE_CHECKING:
    from harvester.catalogue.query.search import Match

MAX_COUNT = 10**9

LimitOption = Annotated[
    int, typer.Option(min=1, max=MAX_COUNT, metavar="N", help="How many works to list.")
]


def print_matches(matches: Iterable["Match"], common: Common, scored: bool) -> None:
    from harvester.core.phrases import short_reference

    for match in matches:
        if common.wants_json:
            print_json(replace(match.record, custom={"score": match.score}).to_csl())
        else:
            score = f"{match.score:.3f}  " if scored else ""
            print_text(f"{match.record.id}  {score}{short_reference(match.record)}")
