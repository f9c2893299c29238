"""Noting which pages and files their servers no longer offer, or fail to give for now."""

from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import select

from harvester.catalogue.schema.crawl import crawl_visits
from harvester.catalogue.schema.evidence import documents, pages, sightings, unavailable_links
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.documents import follow_links
from harvester.catalogue.store.sql import among, insert_rows
from harvester.core.urls import url_key


def withdraw_file(catalogue: Catalogue, url: str, time: datetime, follow: bool) -> None:
    """The file at `url`, or with `follow` the one it led to, is gone unless seen since `time`."""
    key = url_key(url)
    with catalogue.writing() as connection:
        key = follow_links(connection, [key]).get(key, key) if follow else key
        update = documents.update().where(
            documents.c.url_key == key, documents.c.last_seen < time, ~documents.c.gone
        )
        if connection.execute(update, {"gone": True, "pending": True}).rowcount:
            # Or its return would pass for "unchanged".
            connection.execute(crawl_visits.delete().where(crawl_visits.c.url_key == key))


def withhold_removed_page(catalogue: Catalogue, url: str, time: datetime) -> None:
    """Its entries stay in the catalogue, but wait, unless the page was seen since `time`."""
    key = url_key(url)
    with catalogue.writing() as connection:
        update = pages.update().where(pages.c.url_key == key, pages.c.last_seen < time)
        if connection.execute(update, {"withheld": "removed"}).rowcount:
            of_page = sightings.update().where(sightings.c.url_key == key)
            connection.execute(of_page, {"pending": True})


def note_unavailable(
    catalogue: Catalogue, reasons: Mapping[str, str], time: datetime, answered: Collection[str] = ()
) -> None:
    """Note why these links have given no file, and forget those that were `answered` for good.

    A link keeps the time of its first failure.
    """
    rows = {
        url_key(url): {"url_key": url_key(url), "url": url, "since": time, "reason": reason}
        for url, reason in reasons.items()
    }
    key = unavailable_links.c.url_key
    with catalogue.writing() as connection:
        known = set(connection.scalars(select(key)))
        held = follow_links(connection, known | set(rows))
        settled = set(held) | (set(map(url_key, answered)) - set(rows))
        connection.execute(
            unavailable_links.delete().where(among(connection, key, settled & known))
        )
        insert_rows(connection, unavailable_links, [rows[k] for k in set(rows) - known - settled])


def document_urls(catalogue: Catalogue) -> list[str]:
    with catalogue.reading() as connection:
        return list(connection.scalars(select(documents.c.url).where(~documents.c.gone)))
