"""Works by unit, year and type, with the share that the archive holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.tallies import WorkFacts, work_facts
from harvester.catalogue.query.units import load_units
from harvester.catalogue.store.database import Catalogue
from harvester.reports.tables import Cell, Table

_COLUMNS = ("year", "type", "works", "in_archive", "archive_share")


def annual_tables(catalogue: Catalogue, selection: Selection) -> list[Table]:
    """A work counts once in the first table, and in the second for each of its units."""
    facts = work_facts(catalogue, selection)
    with catalogue.reading() as connection:
        units = load_units(connection, [work.id for work in facts])
    by_unit = defaultdict(list)
    for work in facts:
        for unit in units.get(work.id) or [""]:
            by_unit[unit].append(work)
    rows = [(unit, *row) for unit in sorted(by_unit) for row in _count(by_unit[unit])]
    return [Table("by_year", _COLUMNS, _count(facts)), Table("by_unit", ("unit", *_COLUMNS), rows)]


def _count(works: Sequence[WorkFacts]) -> Iterator[tuple[Cell, ...]]:
    held = defaultdict(list)
    for work in sorted(works, key=lambda work: (-(work.year or 0), work.type)):
        held[work.year, work.type].append(work.held)
    for (year, kind), flags in held.items():
        yield year, kind, len(flags), sum(flags), sum(flags) / len(flags)
