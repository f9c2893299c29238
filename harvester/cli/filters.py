"""The options that choose works."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.options import open_catalogue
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


def selection_from(
    year: str,
    author: str = "",
    site: str = "",
    approved: bool = False,
    person: str = "",
    unit: str = "",
) -> "Selection":
    from harvester.catalogue.query.selection import Selection
    from harvester.catalogue.schema.works import WorkStatus

    first_year, last_year = _years(year)
    return Selection(
        statuses=[WorkStatus.APPROVED] if approved else Selection.statuses,
        first_year=first_year,
        last_year=last_year,
        author=author,
        person=person,
        unit=unit,
        site=site_of(site) or site,
    )


def open_with_people(config_file: Path | None, db: str | None) -> "Catalogue":
    """With persons and units as the staff list has them now."""
    from harvester.catalogue.merging.refresh import update_people
    from harvester.catalogue.store.database import Catalogue
    from harvester.core.config import load_config

    config = load_config(config_file, db)
    with ExitStack() as on_error:
        catalogue = on_error.enter_context(Catalogue.open(config.db))
        update_people(catalogue, config.delivery)
        on_error.pop_all()
    return catalogue


def open_for(selection: "Selection", config_file: Path | None, db: str | None) -> "Catalogue":
    """Raises HarvesterError if the selection's person or unit is unknown."""
    from harvester.catalogue.query.people import get_person
    from harvester.catalogue.query.units import is_unit

    if not (selection.person or selection.unit):
        return open_catalogue(config_file, db)
    with open_with_people(config_file, db) as catalogue:
        if selection.person:
            get_person(catalogue, selection.person)
        if selection.unit and not is_unit(catalogue, selection.unit):
            raise UsageError(f"--unit {selection.unit}: no such unit; see 'harvester people units'")
    return open_catalogue(config_file, db)


def _years(text: str) -> tuple[int | None, int | None]:
    if not text:
        return None, None
    if not (match := _YEARS.fullmatch(text.strip())):
        raise UsageError(f"--year {text}: expected 2021, 2019-2023, 2019- or -2023")
    first, last = match[1] or match[2], match[1] or match[3]
    return int(first) if first else None, int(last) if last else None
