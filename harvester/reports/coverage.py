"""What the sites list, what OpenAlex ascribes to the institution, and what the archive holds."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from harvester.catalogue.merging import openalex_list
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.tallies import work_facts
from harvester.catalogue.query.works import iter_works_with_ids
from harvester.catalogue.store.database import Catalogue
from harvester.core.errors import UsageError
from harvester.core.phrases import short_reference
from harvester.reports.tables import Cell, Table

_PLACES = ("on_sites", "in_openalex", "in_archive")
_ONLY_ON_SITES, _ONLY_IN_OPENALEX = (True, False, False), (False, True, False)


def coverage_tables(catalogue: Catalogue, selection: Selection) -> list[Table]:
    """The counts, and then every work: first those that nobody but the sites knows of."""
    if openalex_list.fetched_at(catalogue) is None:
        raise UsageError(
            "OpenAlex's list of the institution has not been read: set enrich.ror, "
            "add openalex to enrich.authorities, and run 'harvester enrich'"
        )
    tied = openalex_list.tied_work_ids(catalogue)
    places: dict[str, tuple[bool, ...]] = {
        work.id: (work.is_on_a_site, work.id in tied, work.held)
        for work in work_facts(catalogue, selection)
    }
    years = Selection(first_year=selection.first_year, last_year=selection.last_year)
    # Nothing but the year is known of a work that is not in the catalogue.
    unknown = (
        openalex_list.untied_records(catalogue, years.first_year, years.last_year)
        if selection == years
        else []
    )
    counts = Counter(places.values()) + Counter({_ONLY_IN_OPENALEX: len(unknown)})
    order = sorted(product((True, False), repeat=3), key=lambda where: where != _ONLY_ON_SITES)

    def works() -> Iterator[tuple[Cell, ...]]:
        ids = sorted(places, key=lambda work_id: order.index(places[work_id]))
        for work in iter_works_with_ids(catalogue, ids):
            yield work.id, short_reference(work.record), work.record.doi, *places[work.id]
        for record in unknown:
            yield "", short_reference(record), record.doi, *_ONLY_IN_OPENALEX

    totals = [(*where, counts[where]) for where in order if any(where)]
    return [
        Table("coverage_totals", (*_PLACES, "works"), totals),
        Table("coverage_works", ("id", "work", "doi", *_PLACES), works()),
    ]
