from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from harvester.cli.filters import Filters, open_for
from harvester.cli.options import Location, OutputOption
from harvester.cli.output import output_stream
from harvester.core.errors import UsageError

_FORMAT_NAMES = "csl-json, jsonl, bibtex, ris, endnote, endnote-xml, csv, dc or mods"


def command(
    filters: Filters,
    location: Location,
    format_name: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help=f"{_FORMAT_NAMES}. Default: by the output's extension, or csl-json without one.",
        ),
    ] = None,
    output: OutputOption = None,
    since: Annotated[
        str, typer.Option(metavar="DATE", help="New or changed since this ISO date (UTC).")
    ] = "",
    missing: Annotated[
        bool, typer.Option("--missing", help="Only works that the archive does not hold.")
    ] = False,
    foreign: Annotated[
        bool, typer.Option("--foreign", help="What is set aside as not ours, instead.")
    ] = False,
    unstructured: Annotated[
        bool, typer.Option("--unstructured", help="The hits that are no work, instead.")
    ] = False,
) -> None:
    """Write the catalogue's works in a bibliographic format.

    \b
    Example:
      harvester export --format bibtex --year 2020-2024 --author Müller -o mueller.bib
    """
    from citation_styles.formats import write_records
    from harvester.catalogue.schema.works import WorkStatus
    from harvester.core.file_store import FileStore
    from harvester.reports.export import export_unstructured, export_works

    if unstructured and (foreign or filters != Filters(site=filters.site)):
        raise UsageError("--unstructured: such hits have no year, author or approval to filter by")
    if foreign and filters.approved:
        raise UsageError("--foreign: what is approved is not set aside")
    format_name = _choose_format(format_name, output)
    selection = replace(
        filters.selection(),
        since=_time(since),
        held=False if missing else None,
    )
    if foreign:
        selection = replace(selection, statuses=[WorkStatus.FOREIGN])
    with (
        open_for(selection, location) as catalogue,
        output_stream(output) as stream,
    ):
        if unstructured:
            records = export_unstructured(catalogue, selection)
        else:
            records = export_works(catalogue, selection, FileStore(location.config.files_location))
        write_records(records, format_name, stream)


def _choose_format(name: str | None, output: Path | None) -> str:
    from citation_styles.formats import FORMATS

    if name is None:
        extension = output.suffix.lower() if output else ""
        fitting = [name for name, known in FORMATS.items() if known.extension == extension]
        if len(fitting) > 1:
            raise UsageError(f"{output}: add --format {' or '.join(fitting)}")
        if extension and not fitting:
            raise UsageError(f"{output}: unknown extension; add --format {_FORMAT_NAMES}")
        return fitting[0] if fitting else "csl-json"
    if name.lower() not in FORMATS:
        raise UsageError(f"--format {name}: choose {_FORMAT_NAMES}")
    return name.lower()


def _time(text: str) -> datetime | None:
    if not text:
        return None
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise UsageError(f"--since {text}: expected a date such as 2026-01-31") from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
