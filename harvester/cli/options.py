"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from harvester.catalogue.store.database import Catalogue


class OutputFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"


FormatOption = Annotated[
    OutputFormat,
    typer.Option("--format", help="Readable text, or one JSON object per line."),
]
DatabaseOption = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="PATH_OR_URL",
        help="The catalogue. Default: HARVESTER_DB, then harvester.toml, then catalogue.db.",
    ),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="FILE",
        help="The configuration. Default: HARVESTER_CONFIG, then ./harvester.toml.",
    ),
]


def _checked_encoding(name: str) -> str:
    from citation_styles.text.decoding import known_encoding

    if name and not known_encoding(name):
        raise typer.BadParameter(f"{name!r} is not known; try cp1252, cp1250, cp850 or mac-roman")
    return name


EncodingOption = Annotated[
    str,
    typer.Option(
        "--encoding",
        metavar="NAME",
        callback=_checked_encoding,
        help="Of files that are not Unicode, such as cp850. Default: a guess, which is reported.",
    ),
]


def open_catalogue(config_file: Path | None, db: str | None, create: bool = False) -> "Catalogue":
    """For a command that needs nothing else of the configuration."""
    from harvester.catalogue.store.database import Catalogue
    from harvester.core.config import load_config

    return Catalogue.open(load_config(config_file, db).db, create=create)
