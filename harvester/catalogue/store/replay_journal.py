"""A replay's scratch file: how far it has come, and what must wait until all files are read.

It is a file of its own, since it has a row for every page and is deleted when the replay ends.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from harvester.catalogue.store.replay_notes import Notes, Reread, Role
from harvester.core.captures import Failure, Provenance, WarcPointer
from harvester.core.errors import HarvesterError
from harvester.core.urls import url_key

_TABLES_BY_FILE = {
    "stored": "role, offset, record_id, digest, url_key, time",
    "revisits": "url, url_key, time, digest, is_wanted",
    "redirects": "url, url_key, target, target_key",
    "linked_bibliographies": "url_key",
    "entry_links": "url, url_key",
    "failures": "source, status, reason",
}
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS catalogue (mark)",
    "CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path UNIQUE, size, offset, within)",
    *(
        f"CREATE TABLE IF NOT EXISTS {t} (file, {columns})"
        for t, columns in _TABLES_BY_FILE.items()
    ),
)


class ReplayJournal:
    """What is noted becomes lasting with the next `advance`. Use it from one thread at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._ids: dict[str, int] = {}
        with self._errors_explained():
            self._db = sqlite3.connect(path, timeout=0, check_same_thread=False)
            for pragma in (
                "locking_mode = EXCLUSIVE",
                "journal_mode = WAL",
                "synchronous = NORMAL",
            ):
                self._db.execute(f"PRAGMA {pragma}")
            for statement in _SCHEMA:
                self._db.execute(statement)

    def bind(self, catalogue_marks: list[str]) -> None:
        """Start afresh unless the journal was kept for this catalogue; the first mark is noted."""
        with self._errors_explained(), self._db:
            row = self._db.execute("SELECT mark FROM catalogue").fetchone()
            if not row or row[0] not in catalogue_marks:
                self._db.execute("DELETE FROM files")
            self._db.execute("DELETE FROM catalogue")
            self._db.execute("INSERT INTO catalogue VALUES (?)", catalogue_marks[:1])

    def positions(self, files: Mapping[str, int]) -> dict[str, tuple[int, int]]:
        """Where to go on in the files of these sizes. Notes on other or changed files go."""
        sizes = {_encoded(path): size for path, size in files.items()}
        with self._errors_explained(), self._db:
            known = self._db.execute("SELECT id, path, size FROM files").fetchall()
            stale = [(number,) for number, path, size in known if sizes.get(path) != size]
            self._db.executemany("DELETE FROM files WHERE id = ?", stale)
            for table in _TABLES_BY_FILE:
                self._db.execute(f"DELETE FROM {table} WHERE file NOT IN (SELECT id FROM files)")
            self._db.executemany(
                "INSERT OR IGNORE INTO files (path, size, offset, within) VALUES (?, ?, 0, 0)",
                sizes.items(),
            )
            rows = self._db.execute("SELECT id, path, offset, within FROM files").fetchall()
        self._ids = {_decoded(path): number for number, path, _, _ in rows}
        return {_decoded(path): (offset, inner) for _, path, offset, inner in rows}

    def note(self, path: str, notes: Notes) -> None:
        rows: dict[str, list[Any]] = {
            "stored": notes.stored,
            "revisits": [(u, url_key(u), t.timestamp(), *rest) for u, t, *rest in notes.revisits],
            "redirects": [(url, url_key(url), to, url_key(to)) for url, to in notes.redirects],
            "linked_bibliographies": [(url_key(url),) for url in notes.linked_bibliographies],
            "entry_links": [(url, url_key(url)) for url in notes.entry_links],
            "failures": [(_encoded(f.source), f.status, f.reason) for f in notes.failures],
        }
        with self._errors_explained():
            for table, values in rows.items():
                if values:
                    places = ", ?" * len(values[0])
                    insert = f"INSERT INTO {table} VALUES ({self._ids[path]}{places})"
                    self._db.executemany(insert, values)

    def advance(self, path: str, position: tuple[int, int]) -> None:
        with self._errors_explained(), self._db:
            update = "UPDATE files SET offset = ?, within = ? WHERE id = ?"
            self._db.execute(update, (*position, self._ids[path]))

    def discard_notes(self) -> None:
        """Take back what was noted since the last `advance`."""
        self._db.rollback()

    def failures(self) -> Iterator[Failure]:
        for source, status, reason in self._rows("SELECT source, status, reason FROM failures"):
            yield Failure(_decoded(source), status, reason)

    def match_revisits(self) -> None:
        """Find each revisit's original: the first in the input, preferably within the domains."""
        with self._errors_explained():
            self._db.executescript(f"""
                CREATE TEMP TABLE originals (digest PRIMARY KEY, role, file, offset, record_id);
                INSERT OR IGNORE INTO originals
                SELECT digest, role, file, offset, record_id FROM stored
                WHERE digest IN (SELECT digest FROM revisits)
                ORDER BY role = '{Role.OUTSIDE}', rowid;
            """)

    def resolved_revisit_count(self) -> int:
        (count,) = next(self._rows("SELECT count(*) FROM revisits JOIN originals USING (digest)"))
        return int(count)

    def unresolved_revisits(self) -> Iterator[str]:
        query = """SELECT url FROM revisits
            WHERE is_wanted AND digest NOT IN (SELECT digest FROM originals) ORDER BY rowid"""
        return (url for (url,) in self._rows(query))

    def revisited(self) -> Iterator[Reread]:
        """The originals that may give items, each with the first and last visit to each URL."""
        rows = self._rows(f"""
            SELECT path, originals.offset, record_id, url, min(time), max(time)
            FROM revisits JOIN originals USING (digest) JOIN files ON id = originals.file
            WHERE role IN ('{Role.LIST}', '{Role.DOCUMENT}', '{Role.OUTSIDE}')
            GROUP BY path, originals.offset, record_id, url ORDER BY 1, 2, 3, 4""")
        for (path, offset, record_id), visits in groupby(rows, key=lambda row: row[:3]):
            yield Reread(
                WarcPointer(_decoded(path), offset, record_id),
                [(url, _time(t)) for *_, url, first, last in visits for t in sorted({first, last})],
            )

    def bibliographies(self) -> Iterator[Reread]:
        """The stored BibTeX and RIS files that a page links to as its list."""
        return self._linked("linked_bibliographies", Role.BIBLIOGRAPHY)

    def landing_pages(self) -> Iterator[Reread]:
        """The stored pages that an entry links to, in place of a document."""
        return self._linked("entry_links", Role.PLAIN_PAGE, Role.LIST)

    def redirects_to_documents(self) -> Iterator[tuple[str, str]]:
        return self._rows(
            f"""
            WITH RECURSIVE leading (url_key) AS (
                SELECT url_key FROM stored WHERE role = '{Role.DOCUMENT}'
                UNION SELECT url_key FROM revisits JOIN originals USING (digest)
                    WHERE role IN ('{Role.DOCUMENT}', '{Role.OUTSIDE}')
                UNION SELECT redirects.url_key FROM leading
                    JOIN redirects ON target_key = leading.url_key)
            SELECT url, target FROM redirects
            WHERE target_key IN leading AND url_key != target_key
            GROUP BY url_key, target_key ORDER BY max(rowid)""",
            "CREATE INDEX IF NOT EXISTS redirects_by_target ON redirects (target_key)",
        )

    def failed_entry_links(self) -> list[str]:
        query = f"""SELECT DISTINCT url FROM entry_links WHERE url_key IN (
            SELECT url_key FROM stored WHERE role IN ('{Role.REMOVED}', '{Role.FAILED}'))"""
        return [url for (url,) in self._rows(query)]

    def last_answers(self, urls: Iterable[str]) -> Iterator[tuple[Role, Provenance]]:
        """Each kind of answer that these URLs gave, and when that last was."""
        with self._errors_explained(), self._db:
            self._db.execute("CREATE TEMP TABLE IF NOT EXISTS asked (url_key PRIMARY KEY, url)")
            self._db.execute("DELETE FROM asked")
            rows = ((url_key(url), url) for url in urls)
            self._db.executemany("INSERT OR IGNORE INTO asked VALUES (?, ?)", rows)
        for role, url, time in self._rows("""
            SELECT role, url, max(time) FROM (
                SELECT role, url_key, time FROM stored
                UNION ALL SELECT role, url_key, time FROM revisits JOIN originals USING (digest)
            ) JOIN asked USING (url_key) GROUP BY url, role ORDER BY url, 3"""):
            yield Role(role), Provenance(url, _time(time))

    def close(self) -> None:
        self._db.close()

    def delete(self) -> None:
        self.close()
        self._path.unlink(missing_ok=True)

    def _linked(self, links: str, *roles: Role) -> Iterator[Reread]:
        names = ", ".join(f"'{role}'" for role in roles)
        for path, offset, record_id in self._rows(f"""
            SELECT path, stored.offset, record_id FROM stored JOIN files ON id = file
            WHERE role IN ({names}) AND url_key IN (
                SELECT url_key FROM {links}
                UNION SELECT target_key FROM redirects JOIN {links} USING (url_key))
            ORDER BY stored.rowid"""):
            yield Reread(WarcPointer(_decoded(path), offset, record_id), [])

    def _rows(self, query: str, preparation: str = "") -> Iterator[Any]:
        with self._errors_explained():
            self._db.execute(preparation)
            yield from self._db.execute(query)

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            cause = "the same replay is already running" if busy else error
            raise HarvesterError(f"{self._path}: {cause}") from error


def _encoded(path: str) -> bytes:
    # File names need not be valid UTF-8.
    return path.encode("utf-8", "surrogateescape")


def _decoded(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")


def _time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)
