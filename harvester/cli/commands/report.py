import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.filters import (
    ApprovedOption,
    Filters,
    PersonOption,
    UnitOption,
    YearsOption,
    open_for,
)
from harvester.cli.options import Common, Location, OutputOption
from harvester.cli.output import json_line, output_stream, printable

if TYPE_CHECKING:
    from harvester.catalogue.query.selection import Selection
    from harvester.catalogue.store.database import Catalogue
    from harvester.reports.tables import Table

command = typer.Typer(
    no_args_is_help=True,
    help="""Bibliographies, annual tables, coverage, full texts and letters to authors.

    \b
    Example:
      harvester report annual --year 2025 -o annual.html
    """,
)


class ReportFormat(StrEnum):
    TEXT = "text"
    HTML = "html"
    CSV = "csv"
    JSONL = "jsonl"


_Format = Annotated[
    ReportFormat | None, typer.Option("--format", help="Default: by the output's extension.")
]
_Language = Annotated[str, typer.Option(metavar="CODE", help="en or de.")]


def _table_command(name: str, summary: str, example: str) -> None:
    def run(
        location: Location,
        year: YearsOption = "",
        person: PersonOption = "",
        unit: UnitOption = "",
        approved: ApprovedOption = False,
        style: Annotated[
            str,
            typer.Option(
                metavar="NAME_OR_FILE",
                help="A CSL style. Default: reports.style.",
                hidden=name != "bibliography",
            ),
        ] = "",
        language: _Language = "en",
        output: OutputOption = None,
        report_format: _Format = None,
    ) -> None:
        from harvester.core.config.reports import csl_style
        from harvester.reports.registry import tables_of

        chosen = csl_style(style) or location.config.reports.csl_style
        selection = Filters(year=year, person=person, unit=unit, approved=approved).selection()
        extension = output.suffix.lower().lstrip(".") if output else ""
        form = report_format or next((f for f in ReportFormat if f == extension), ReportFormat.TEXT)
        with (
            open_for(selection, location) as catalogue,
            output_stream(output) as stream,
        ):
            tables = tables_of(name, catalogue, selection, chosen, language)
            stream.writelines(_written(name, tables, form, language, catalogue, selection))

    text = f"{summary}\n\n\b\nExample:\n  harvester report {name} {example}"
    command.command(name, help=text, short_help=summary)(run)


_table_command("bibliography", "Works in a CSL style.", "--person 5c1d2e07b3fa --style ieee")
_table_command("annual", "Works by unit, year and type.", "--year 2025 -o annual.csv")
_table_command("coverage", "Compare sites, OpenAlex and archive.", "--year 2020- -o coverage.html")
_table_command("full-texts", "Copies of what the archive lacks in full.", "-o full-texts.csv")


def _written(
    name: str,
    tables: list["Table"],
    form: ReportFormat,
    language: str,
    catalogue: "Catalogue",
    selection: "Selection",
) -> Iterator[bytes]:
    """CSV and JSON hold the last table, from which the others follow."""
    from harvester.reports.tables import StyledText, csv_lines, plain

    if form is ReportFormat.HTML:
        from harvester.web.report_document import report_document, subject_of

        yield report_document(name, subject_of(catalogue, selection), tables, language)
    elif form is ReportFormat.CSV:
        yield from csv_lines(tables[-1])
    elif form is ReportFormat.JSONL:
        for row in tables[-1].rows:
            cells = (str(cell) if isinstance(cell, StyledText) else cell for cell in row)
            yield json_line(dict(zip(tables[-1].columns, cells, strict=True)))
    else:
        for table in tables:
            is_list = table.name == "bibliography"
            rows = [row[1:] for row in table.rows] if is_list else [table.columns, *table.rows]
            lines = ["\t".join(" ".join(plain(cell).split()) for cell in row) for row in rows]
            yield printable("\n".join([*lines, "" if table is tables[-1] else "\n"])).encode()


@command.command()
def letters(
    common: Common,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the drafts go.")],
    person: PersonOption = "",
    unit: UnitOption = "",
    language: _Language = "en",
) -> None:
    """Draft a letter to each author. No mail is sent, and no draft is overwritten.

    \b
    Example:
      harvester report letters letters/ --language de
    """
    from citation_styles.text.folding import fold_umlauts
    from harvester.catalogue.query.people import get_person
    from harvester.catalogue.query.tallies import own_person_ids
    from harvester.catalogue.query.units import unit_key
    from harvester.core.atomic_files import atomic_write
    from harvester.core.phrases import counted
    from harvester.reports.letters import draft_letter

    written, kept = [], []
    opened = open_for(Filters(unit=unit).selection(), common) if unit else common.open_with_people()
    with opened as catalogue:
        for person_id in [person] if person else own_person_ids(catalogue):
            author = get_person(catalogue, person_id)
            if not author.works or (unit and unit_key(unit) not in map(unit_key, author.units)):
                continue
            words = re.findall(r"\w+", fold_umlauts(author.name.inverted()))
            path = folder / f"{'-'.join(words)[:50]}-{author.id}.txt"
            if path.exists():
                kept.append(str(path))
                continue
            letter = draft_letter(catalogue, common.config, author, language)
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as stream:
                stream.write(letter.text.encode(errors="replace"))
            written.append(str(path))
    text = f"Wrote {counted(len(written), 'letter')} into {folder}."
    text += f" {len(kept):,} were there already." if kept else ""
    common.finish(text, {"written": written, "kept": kept})
