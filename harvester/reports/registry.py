"""The reports, by the names that the command line and the web application share."""

from pathlib import Path

from harvester.catalogue.query.selection import Selection
from harvester.catalogue.store.database import Catalogue
from harvester.reports.annual import annual_tables
from harvester.reports.bibliography import bibliography_tables
from harvester.reports.coverage import coverage_tables
from harvester.reports.full_texts import full_text_tables
from harvester.reports.tables import Table

_UNSTYLED = {"annual": annual_tables, "coverage": coverage_tables, "full-texts": full_text_tables}
REPORTS = ("bibliography", *_UNSTYLED)


def tables_of(
    name: str, catalogue: Catalogue, selection: Selection, style: str | Path, language: str
) -> list[Table]:
    if name in _UNSTYLED:
        return _UNSTYLED[name](catalogue, selection)
    return bibliography_tables(catalogue, selection, style, language)
