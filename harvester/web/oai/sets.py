"""Sets: `type`, `year` and `site`, each with a subset for every value, such as `year:2021`."""

import re
from collections.abc import Iterator

from harvester.catalogue.query.published import FACETS, Publication, Scope, facet_values
from harvester.catalogue.store.database import Catalogue

_VALUE = re.compile(r"[A-Za-z0-9_.:-]+")
# A colon separates a set from its subset, so a site's port comes after a tilde.
_PORT_SIGN = "~"


def all_sets(catalogue: Catalogue) -> Iterator[tuple[str, str]]:
    """Each set's spec and name."""
    for facet, values in facet_values(catalogue).items():
        yield facet, f"Works by {facet}"
        for value in filter(_VALUE.fullmatch, values):
            yield _spec(facet, value), f"{facet.capitalize()}: {value}"


def sets_of(publication: Publication) -> list[str]:
    if not (record := publication.record):
        return []
    values = [("type", record.type), ("year", str(record.year or ""))]
    values += [("site", site) for site in publication.sites]
    return [_spec(facet, value) for facet, value in values if _VALUE.fullmatch(value)]


def scope_of_set(spec: str) -> Scope | None:
    facet, _, value = spec.partition(":")
    if facet not in FACETS or (facet == "year" and not re.fullmatch(r"[0-9]{0,4}", value)):
        return None
    return Scope(facet=facet, value=value.replace(_PORT_SIGN, ":"))


def _spec(facet: str, value: str) -> str:
    return f"{facet}:{value.replace(':', _PORT_SIGN)}"
