"""Options that several commands share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from harvester.cli.option_groups import OptionGroup
from harvester.cli.output import print_json, print_text, report_error
from harvester.core.config import load_config

if TYPE_CHECKING:
    from harvester.catalogue.store.database import Catalogue
    from harvester.core.config.model import Config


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


OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
]


@dataclass
class Location(OptionGroup):
    """Where the catalogue and the configuration are."""

    db: DatabaseOption = None
    config_file: ConfigOption = None

    @cached_property
    def config(self) -> "Config":
        return load_config(self.config_file, self.db)

    def open_catalogue(self, create: bool = False) -> "Catalogue":
        from harvester.catalogue.store.database import Catalogue

        return Catalogue.open(self.config.db, create=create)

    @contextmanager
    def open_with_people(self) -> Iterator["Catalogue"]:
        """With persons and units as the staff list has them now."""
        from harvester.catalogue.merging.refresh import update_people

        with self.open_catalogue() as catalogue:
            update_people(catalogue, self.config.delivery)
            yield catalogue


@dataclass
class Common(Location):
    """What most commands take."""

    output_format: FormatOption = OutputFormat.TEXT

    @property
    def wants_json(self) -> bool:
        return self.output_format is OutputFormat.JSONL

    def print(self, text: str, data: Any) -> None:
        """Whichever was asked for."""
        if self.wants_json:
            print_json(data)
        elif text:
            print_text(text)

    def remark(self, text: str) -> None:
        """For people only."""
        if not self.wants_json:
            print_text(text)

    def finish(
        self, text: str, summary: Mapping[str, Any], failures: Sequence[object] = ()
    ) -> None:
        """End a command: its failures, its summary, and its exit status."""
        for failure in failures:
            report_error(str(failure))
        self.print(text, {**summary, "failed": len(failures)})
        if failures:
            raise typer.Exit(1)
