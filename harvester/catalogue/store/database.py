"""Opening a catalogue, and transactions on it."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Self

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError

from harvester.core.errors import HarvesterError, MissingExtraError, UsageError

_BUSY_SECONDS = 120
_POLL_SECONDS = 0.005
# Any number will do, so long as all harvesters on one PostgreSQL database use the same.
_WRITER_LOCK = 0x68617276
_SQLITE_PRAGMAS = (
    # The ledger, decisions and a replay's journal count on a commit outlasting a power cut.
    "synchronous = FULL",
    "foreign_keys = ON",
    "cache_size = -65536",
    # Each batch of a merge touches much the same index pages: copy them back only now and then.
    "wal_autocheckpoint = 50000",
    f"journal_size_limit = {384 << 20}",
)


class CatalogueError(HarvesterError):
    """The database could not be opened, read or written."""


class Catalogue:
    """A database of sightings and works. The functions of this package take it first.

    Readers never wait. Writers take turns, one short transaction at a time, on SQLite and
    PostgreSQL alike: that is what keeps two harvesters from creating one work twice.
    """

    def __init__(self, url: URL) -> None:
        self.path = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.name = str(self.path or url.render_as_string(hide_password=True))
        self.engine = _sqlite_engine(url) if self.path else _postgresql_engine(url)

    @classmethod
    def at(cls, location: str | Path) -> Self:
        """The database as it is, whatever its format."""
        return cls(_database_url(str(location)))

    @classmethod
    def open(cls, location: str | Path, create: bool = False) -> Self:
        """Open a path or a database URL, and bring its format up to date."""
        from harvester.catalogue.migrations import ensure_current_format

        catalogue = cls.at(location)
        if catalogue.path and not catalogue.path.exists():
            if not create:
                raise CatalogueError(
                    f"{catalogue.name}: no such catalogue; crawl or replay first, or pass --db"
                )
            catalogue.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            ensure_current_format(catalogue)
        except BaseException:
            catalogue.close()
            raise
        return catalogue

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """All queries within the block see the same moment."""
        with self._errors_explained(), self.engine.connect() as connection:
            if self.path:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. Do not nest them: the inner one would wait for the outer."""
        with self._errors_explained(), self.engine.begin() as connection:
            if self.path:
                with _next_in_line(self.path):
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(select(func.pg_advisory_xact_lock(_WRITER_LOCK)))
            yield connection

    @contextmanager
    def outside_transaction(self) -> Iterator[Connection]:
        """For the few statements, such as VACUUM, that refuse to run in one."""
        with self._errors_explained(), self.engine.connect() as connection:
            if not self.path:
                connection.execution_options(isolation_level="AUTOCOMMIT")
            yield connection

    @contextmanager
    def harvest_lock(self) -> Iterator[None]:
        """Only one harvest at a time runs on an SQLite catalogue; PostgreSQL takes many."""
        if not self.path:
            yield
            return
        lock = FileLock(f"{self.path}.lock", timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise CatalogueError(
                f"{self.name}: another harvest is writing to this catalogue; "
                "wait for it to end, or use PostgreSQL for several at once"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise
        except DBAPIError as error:
            cause = " ".join(str(error.orig).split())
            # All that SQLite says when it cannot grow its index of the write-ahead log.
            if getattr(error.orig, "sqlite_errorname", "") == "SQLITE_IOERR_SHMSIZE":
                cause = "No space left on device"
            raise CatalogueError(f"{self.name}: {cause}") from error


@contextmanager
def _next_in_line(database: Path) -> Iterator[None]:
    """Held while waiting to write, so that the present writer cannot go again first.

    SQLite has no queue: who waits only tries now and then. The log file serves as the lock,
    since every writer may open it and SQLite itself locks only the others.
    """
    deadline = time.monotonic() + _BUSY_SECONDS
    with ExitStack() as held:
        with suppress(OSError):  # A new database has no log yet.
            log = held.enter_context(Path(f"{database}-wal").open("rb", buffering=0))
            while not _try_lock(log) and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
        yield


def _try_lock(file: IO[bytes]) -> bool:
    with suppress(BlockingIOError):
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def _database_url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=location)
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise UsageError("db: not a valid database URL") from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url
    raise UsageError(f"db: {url.drivername}:// is not supported; give a path or postgresql://...")


def _sqlite_engine(url: URL) -> Engine:
    # With no isolation level the driver leaves BEGIN to us, and schema changes are atomic too.
    engine = create_engine(
        url, connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None}, max_overflow=-1
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    try:
        return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 20})
    except ImportError:
        raise MissingExtraError("A PostgreSQL catalogue", "postgresql") from None
