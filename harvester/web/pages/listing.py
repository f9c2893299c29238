"""What the pages that list works have in common."""

from collections.abc import Collection
from dataclasses import replace
from typing import Annotated, Any, NamedTuple, Self

from fastapi import Query, Request

from harvester.catalogue.query.browsing import Order, list_works
from harvester.catalogue.query.sent import sent_among
from harvester.web.addresses import with_query
from harvester.web.facets import made_choices, open_choices
from harvester.web.filters import MAX_OFFSET, Filters
from harvester.web.rendering import own_address
from harvester.web.services import services_of

PAGE_SIZE = 25

Chosen = Annotated[Filters, Query()]
Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET)]


class Paging(NamedTuple):
    offset: int
    total: int
    size: int = PAGE_SIZE

    @classmethod
    def within(cls, offset: int, total: int) -> Self:
        """From the start again, if decisions have shortened the list meanwhile."""
        return cls(offset if offset < total else 0, total)


def listing_values(
    request: Request, filters: Filters, among: Collection[str] | None = None, **fixed: Any
) -> dict[str, Any]:
    """For a template. `fixed` are the filters that make this page what it is, and `among`
    narrows it to these ids.
    """
    services, filters = services_of(request), filters.model_copy(update=fixed)
    search = filters.to_search(services.config)
    if among is not None:
        search = replace(search, selection=replace(search.selection, ids=among))
    listing = list_works(services.catalogue, search, filters.offset, PAGE_SIZE)
    if not listing.works and listing.total:  # Decisions have shortened the list meanwhile.
        return listing_values(request, filters.model_copy(update={"offset": 0}), among, **fixed)
    query = own_address(request).partition("?")[2]
    orders = [order for order in Order if search.text or order is not Order.RELEVANCE]
    return {
        "works": listing.works,
        "sent": sent_among(services.catalogue, [work.id for work in listing.works]),
        "filters": filters,
        "paging": Paging(filters.offset, listing.total),
        "choices": open_choices(listing, filters),
        "chosen": made_choices(listing, filters, fixed),
        "is_detailed": "site" in listing.facets,
        "orders": orders,
        "selection": with_query(f"?{query}", offset=None, **fixed) or "?",
    }
