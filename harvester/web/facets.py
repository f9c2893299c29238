"""The choices by which a listing is narrowed, and those already made."""

from collections.abc import Collection
from typing import Any, NamedTuple

from harvester.catalogue.query.browsing import Listing
from harvester.web.filters import Filters

_FACETS = (
    *("year", "type", "unit", "site", "person", "status", "confident", "has_file"),
    *("sent", "held", "source"),
)
_NOT_NARROWING = {"q", "order", "offset"}


class Choice(NamedTuple):
    """`label` is empty where the value's name is a text of the interface."""

    parameter: str
    value: Any
    works: int = 0
    label: str = ""


def open_choices(listing: Listing, filters: Filters) -> dict[str, list[Choice]]:
    """By parameter. One that is set, or that would not narrow anything, is left out."""
    choices = {
        name: [
            Choice(name, value, count) for value, count in counts.most_common() if value is not None
        ]
        for name, counts in listing.facets.items()
    }
    choices["year"].sort(key=lambda choice: -choice.value)
    choices["person"] = [
        Choice("person", author.id, author.works, author.name) for author in listing.authors
    ]
    return {
        name: choices[name]
        for name in _FACETS
        if getattr(filters, name) in (None, "")
        and any(choice.works < listing.total for choice in choices.get(name, ()))
    }


def made_choices(listing: Listing, filters: Filters, fixed: Collection[str]) -> list[Choice]:
    names = {author.id: author.name for author in listing.authors}
    made = filters.model_dump(exclude_defaults=True, exclude={*fixed, *_NOT_NARROWING})
    return [
        Choice(name, value, label=names.get(value, "") if name == "person" else "")
        for name, value in made.items()
    ]
