"""The pages that are not to be passed on, and the files that may yet arrive."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from harvester.catalogue.schema.evidence import pages, runs, unavailable_links
from harvester.catalogue.store.database import Catalogue


def withheld_pages(catalogue: Catalogue) -> dict[int, str]:
    """Why each is withheld, by the key of its URL: "noindex" or "removed"."""
    query = select(*pages.c["url_key", "withheld"]).where(pages.c.withheld.is_not(None))
    with catalogue.reading() as connection:
        return dict(connection.execute(query).all())


def awaited_links(catalogue: Catalogue, patience: timedelta, crawls: int) -> set[int]:
    """The keys of links that first failed less than this long, and this many crawls, ago."""
    since = unavailable_links.c.since
    later_crawls = select(func.count()).where(runs.c.name == "uni", runs.c.started > since)
    query = select(unavailable_links.c.url_key).where(
        since > datetime.now(UTC) - patience, later_crawls.scalar_subquery() < crawls
    )
    with catalogue.reading() as connection:
        return set(connection.scalars(query))
