"""The catalogue's tables, one module per subject. A change here needs a migration."""

import importlib
import pkgutil

from sqlalchemy import MetaData

from harvester.catalogue.schema import base


def whole_schema() -> MetaData:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return base.metadata


def is_in_metadata(name: str | None, *_: object) -> bool:
    """For Alembic's comparisons. The full-text index exists only in the migrations' own SQL."""
    return not (name or "").startswith("search_index")
