"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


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
