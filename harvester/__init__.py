"""Everything that touches the world: crawling, archives, the catalogue, delivery and review."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harvester.catalogue.query.links import Citation, Reference
    from harvester.catalogue.query.search import Match
    from harvester.core.errors import HarvesterError
    from harvester.library import Library
    from harvester.reports.linking.marking import LinkedText

__version__ = "0.2.0"
__all__ = ["Citation", "HarvesterError", "Library", "LinkedText", "Match", "Reference"]

# Imported on first use, since every command and every worker process loads this package.
_MODULES = {
    "Citation": "catalogue.query.links",
    "HarvesterError": "core.errors",
    "Library": "library",
    "LinkedText": "reports.linking.marking",
    "Match": "catalogue.query.search",
    "Reference": "catalogue.query.links",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
