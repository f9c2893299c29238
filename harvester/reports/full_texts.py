"""The copies that we know of works that the archive lacks in full text, and what speaks for a
second publication under § 38(4) UrhG. It is evidence for a librarian, and clears nothing.
"""

from calendar import monthrange
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import NamedTuple

from citation_styles import Record
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import Item, Work, iter_works
from harvester.catalogue.store import ledger
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.documents import stored_paper
from harvester.core.phrases import short_reference
from harvester.reports.export import open_copies
from harvester.reports.tables import Cell, Table

_COLUMNS = (
    *("id", "work", "copy", "file", "version", "evidence", "license", "cleared"),
    *("periodical", "twelve_months", "manuscript"),
)
_PERIODICALS = ("article-journal", "article-magazine", "article-newspaper")
_NO_PERIODICALS = ("book", "chapter", "thesis", "entry-encyclopedia", "dataset", "software")
_IS_MANUSCRIPT = {"published": False, "manuscript": True, "accepted": True, "submitted": True}


class Copy(NamedTuple):
    """`sha256` is set if we hold the file. `version` is a key of _IS_MANUSCRIPT, or unknown."""

    url: str = ""
    sha256: str = ""
    version: str = ""
    evidence: str = ""
    license: str = ""
    cleared: bool = False


def full_text_tables(catalogue: Catalogue, selection: Selection) -> list[Table]:
    def rows() -> Iterator[tuple[Cell, ...]]:
        today = datetime.now(UTC).date()
        for work in works_lacking_text(catalogue, selection):
            record = work.record
            conditions = is_in_a_periodical(record), is_a_year_old(record, today)
            for copy in copies_of(catalogue, work) or [Copy()]:
                yield (
                    work.id,
                    short_reference(record),
                    *copy,
                    *conditions,
                    _IS_MANUSCRIPT.get(copy.version),
                )

    return [Table("full_texts", _COLUMNS, rows())]


def works_lacking_text(catalogue: Catalogue, selection: Selection) -> Iterator[Work]:
    """No file of theirs was delivered, and no record of the archive links one."""
    deposits = ledger.entries_by_work(catalogue)
    for work in iter_works(catalogue, selection):
        is_sent = any(sent.files and sent.may_be_stored for sent in deposits.get(work.id, ()))
        if not is_sent and not any(s.holding and s.record.pdf for s in work.sightings):
            yield work


def copies_of(catalogue: Catalogue, work: Work) -> list[Copy]:
    copies = [_own_copy(catalogue, item) for item in work.items if not item.gone]
    known = {copy.url for copy in copies}
    return copies + [
        Copy(copy.url, "", copy.version, authority, copy.license)
        for authority, copy in open_copies(work).items()
        if copy.url and copy.url not in known
    ]


def _own_copy(catalogue: Catalogue, item: Item) -> Copy:
    copy = Copy(item.url, item.sha256 or "", license=item.license, cleared=item.cleared)
    if not (paper := stored_paper(catalogue, item.sha256) if item.sha256 else None):
        return copy
    signs = paper.publisher_signs or paper.manuscript_signs
    version = "published" if paper.publisher_signs else "manuscript" if signs else ""
    return copy._replace(version=version, evidence=" | ".join(signs))


def is_in_a_periodical(record: Record) -> bool | None:
    """None where the type does not tell: some proceedings and report series are periodicals."""
    if record.type in _PERIODICALS and record.container:
        return True
    return False if record.type in _NO_PERIODICALS else None


def is_a_year_old(record: Record, today: date) -> bool | None:
    """None where the answer depends on a month or day that the record does not give."""
    if record.status:
        return False
    if record.year is None:
        return None
    last_month = record.month or 12
    earliest = record.year + 1, record.month or 1, record.day or 1
    latest = record.year + 1, last_month, record.day or monthrange(today.year, last_month)[1]
    now = today.year, today.month, today.day
    return True if latest < now else False if earliest >= now else None
