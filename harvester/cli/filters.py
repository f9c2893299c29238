"""The options that choose works."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.option_groups import OptionGroup
from harvester.cli.options import Location
from harvester.core.errors import UsageError
from harvester.core.urls import site_of

if TYPE_CHECKING:
    from harvester.catalogue.query.selection import Selection
    from harvester.catalogue.store.database import Catalogue

_YEARS = re.compile(r"(\d{4})|(\d{4})?\s*[-–]\s*(\d{4})?")

WorkId = Annotated[str, typer.Argument(metavar="ID", help="A work's id, as `search` gives it.")]
YearsOption = Annotated[str, typer.Option(metavar="YEARS", help="2021, 2019-2023, 2019- or -2023.")]
AuthorOption = Annotated[str, typer.Option(metavar="NAME", help="A family name or a full name.")]
PersonOption = Annotated[str, typer.Option(metavar="ID", help="As `people find` gives it.")]
UnitOption = Annotated[str, typer.Option(metavar="NAME", help="As `people units` lists it.")]
SiteOption = Annotated[str, typer.Option(metavar="HOST", help="Seen on this host or below.")]
ApprovedOption = Annotated[bool, typer.Option("--approved", help="Only approved works.")]


@dataclass
class Filters(OptionGroup):
    year: YearsOption = ""
    author: AuthorOption = ""
    person: PersonOption = ""
    unit: UnitOption = ""
    site: SiteOption = ""
    approved: ApprovedOption = False

    def selection(self) -> "Selection":
        from harvester.catalogue.query.selection import Selection
        from harvester.catalogue.schema.works import WorkStatus

        first_year, last_year = _years(self.year)
        return Selection(
            statuses=[WorkStatus.APPROVED] if self.approved else Selection.statuses,
            first_year=first_year,
            last_year=last_year,
            author=self.author,
            person=self.person,
            unit=self.unit,
            site=site_of(self.site) or self.site,
        )


@contextmanager
def open_for(selection: "Selection", location: Location) -> Iterator["Catalogue"]:
    """Raises HarvesterError if the selection's person or unit is unknown."""
    from harvester.catalogue.query.people import get_person
    from harvester.catalogue.query.units import is_unit

    needs_people = selection.person or selection.unit
    with location.open_with_people() if needs_people else location.open_catalogue() as catalogue:
        if selection.person:
            get_person(catalogue, selection.person)
        if selection.unit and not is_unit(catalogue, selection.unit):
            raise UsageError(f"--unit {selection.unit}: no such unit; see 'harvester people units'")
        yield catalogue


def _years(text: str) -> tuple[int | None, int | None]:
    if not text:
        return None, None
    if not (match := _YEARS.fullmatch(text.strip())):
        raise UsageError(f"--year {text}: expected 2021, 2019-2023, 2019- or -2023")
    first, last = match[1] or match[2], match[1] or match[3]
    return int(first) if first else None, int(last) if last else None
