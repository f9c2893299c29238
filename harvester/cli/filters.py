"""The options that choose works."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.core.errors import UsageError
from harvester.core.urls import site_of

if TYPE_CHECKING:
    from harvester.catalogue.query.selection import Selection

_YEARS = re.compile(r"(\d{4})|(\d{4})?\s*[-–]\s*(\d{4})?")

WorkId = Annotated[str, typer.Argument(metavar="ID", help="A work's id, as `search` gives it.")]
YearsOption = Annotated[str, typer.Option(metavar="YEARS", help="2021, 2019-2023, 2019- or -2023.")]
AuthorOption = Annotated[str, typer.Option(metavar="NAME", help="A family name or a full name.")]
SiteOption = Annotated[str, typer.Option(metavar="HOST", help="Seen on this host or below.")]
ApprovedOption = Annotated[bool, typer.Option("--approved", help="Only approved works.")]


def selection_from(
    year: str, author: str = "", site: str = "", approved: bool = False
) -> "Selection":
    from harvester.catalogue.query.selection import Selection
    from harvester.catalogue.schema.works import WorkStatus

    first_year, last_year = _years(year)
    return Selection(
        statuses=[WorkStatus.APPROVED] if approved else Selection.statuses,
        first_year=first_year,
        last_year=last_year,
        author=author,
        site=site_of(site) or site,
    )


def _years(text: str) -> tuple[int | None, int | None]:
    if not text:
        return None, None
    if not (match := _YEARS.fullmatch(text.strip())):
        raise UsageError(f"--year {text}: expected 2021, 2019-2023, 2019- or -2023")
    first, last = match[1] or match[2], match[1] or match[3]
    return int(first) if first else None, int(last) if last else None
