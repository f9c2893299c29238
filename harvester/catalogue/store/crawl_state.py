"""Storing what a crawl has read, and what it still has to fetch."""

import json
import zlib
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import RowMapping, select

from harvester.catalogue.matching.blocking import hash_key
from harvester.catalogue.schema.crawl import crawl_frontier, crawl_visits
from harvester.catalogue.schema.evidence import pages, unavailable_links
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among, upsert_rows
from harvester.core.crawl_targets import Kind, Lead, Outlook, Target
from harvester.core.urls import site_of, url_key


class PastVisit(NamedTuple):
    """Enough to tell that a URL is unchanged, and to go on from it without reading it again.

    `reader` stands for the program and settings that read it.
    """

    url: str
    depth: int
    reader: str
    digest: str
    etag: str
    last_modified: str
    outlook: Outlook


class KnownList(NamedTuple):
    url: str
    entries: int
    depth: int | None


class Progress(NamedTuple):
    """A target that waits, or that need not be fetched again before `done_until`."""

    target: Target
    done_until: datetime | None = None


def save_checkpoint(
    catalogue: Catalogue, crawl: str, visits: Iterable[PastVisit], progress: Iterable[Progress]
) -> None:
    """All or nothing, so that a page is never done while its links are missing."""
    read = {row["url_key"]: row for row in map(_visit_row, visits)}
    targets = [_target_row(hash_key(crawl), *each) for each in progress]
    with catalogue.writing() as connection:
        upsert_rows(connection, crawl_visits, list(read.values()))
        upsert_rows(connection, crawl_frontier, targets)


def load_progress(catalogue: Catalogue, crawl: str) -> list[Progress]:
    query = select(crawl_frontier).where(crawl_frontier.c.crawl == hash_key(crawl))
    with catalogue.reading() as connection:
        return [
            Progress(
                Target(row.url, Kind(row.kind), row.score, row.depth, tuple(row.trail)),
                row.done_until,
            )
            for row in connection.execute(query)
        ]


def drop_progress(catalogue: Catalogue, crawl: str, due_by: datetime | None = None) -> None:
    """Drop all of a crawl's targets, or only those that are done and due again by that time."""
    delete = crawl_frontier.delete().where(crawl_frontier.c.crawl == hash_key(crawl))
    with catalogue.writing() as connection:
        connection.execute(
            delete.where(crawl_frontier.c.done_until <= due_by) if due_by else delete
        )


def visited_keys(catalogue: Catalogue, site: str, reader: str) -> set[int]:
    query = select(crawl_visits.c.url_key).filter_by(site=site, reader=reader)
    with catalogue.reading() as connection:
        return set(connection.scalars(query))


def past_visit(catalogue: Catalogue, key: int) -> PastVisit | None:
    query = select(crawl_visits).where(crawl_visits.c.url_key == key)
    with catalogue.reading() as connection:
        row = connection.execute(query).first()
    if row is None:
        return None
    validators = (row.digest, row.etag, row.last_modified)
    return PastVisit(row.url, row.depth, row.reader, *validators, _unpack(row.outlook))


def drop_visit(catalogue: Catalogue, url: str) -> None:
    with catalogue.writing() as connection:
        connection.execute(crawl_visits.delete().where(crawl_visits.c.url_key == url_key(url)))


def known_lists(catalogue: Catalogue, wanted: Callable[[str], bool]) -> list[KnownList]:
    """The wanted URLs that had entries when last seen, those with the most first."""
    query = (
        select(pages.c.url, pages.c.entries, crawl_visits.c.depth)
        .outerjoin(crawl_visits, crawl_visits.c.url_key == pages.c.url_key)
        .where(pages.c.entries > 0)
        .order_by(pages.c.entries.desc(), pages.c.url)
    )
    with catalogue.reading() as connection:
        return [KnownList(*row) for row in connection.execute(query) if wanted(row.url)]


def forget_crawl_state(catalogue: Catalogue, is_excluded: Callable[[str], bool]) -> None:
    """Erase the excluded URLs, and the memory of the pages that link to them."""
    with catalogue.writing() as connection:
        for key in (crawl_visits.c.url_key, crawl_frontier.c.key, unavailable_links.c.url_key):
            rows = connection.execute(select(key.table)).mappings()
            keys = [row[key] for row in rows if any(map(is_excluded, filter(None, _urls_in(row))))]
            connection.execute(key.table.delete().where(among(connection, key, keys)))


def _urls_in(row: RowMapping) -> list[str]:
    linked = _unpack(row["outlook"]).urls() if "outlook" in row else row.get("trail", ())
    return [row["url"], *linked]


def _visit_row(visit: PastVisit) -> dict[str, Any]:
    return visit._asdict() | {
        "url_key": url_key(visit.url),
        "site": site_of(visit.url),
        "outlook": zlib.compress(json.dumps(visit.outlook).encode(), level=1),
    }


def _unpack(packed: bytes) -> Outlook:
    leads, *rest = json.loads(zlib.decompress(packed))
    outlook = Outlook([Lead(url, Kind(kind), score) for url, kind, score in leads], *rest)
    return outlook._replace(unfollowed=tuple(outlook.unfollowed))


def _target_row(crawl_key: int, target: Target, done_until: datetime | None) -> dict[str, Any]:
    return {
        "crawl": crawl_key,
        "key": hash_key(target.key),
        "url": target.url,
        "kind": target.kind.value,
        "score": target.score,
        "depth": target.depth,
        "trail": () if done_until else target.trail,
        "done_until": done_until,
    }
