import sys
from pathlib import Path
from typing import Annotated

import typer

from citation_styles.formats import FORMATS, write_records
from citation_styles.record import Record
from harvester.cli.options import EncodingOption
from harvester.cli.output import print_text, report_error
from harvester.core.errors import UsageError

_FORMAT_NAMES = ("text", *FORMATS)


def command(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="BibTeX, RIS, CSV and other files, known by content."),
    ],
    output_format: Annotated[
        str,
        typer.Option("--format", metavar="NAME", help=f"One of: {', '.join(_FORMAT_NAMES)}."),
    ] = "text",
    encoding: EncodingOption = "",
) -> None:
    """Merge the duplicates in bibliography files, without a catalogue.

    Text lists what was merged and what is doubtful. Every other format gives one record per work.

    \b
    Examples:
      harvester dedupe zotero.bib citavi.ris
      harvester dedupe zotero.bib citavi.ris --format bibtex > merged.bib
    """
    from harvester.sources.bibliographies.deduplication import deduplicate, read_files

    if output_format not in _FORMAT_NAMES:
        raise UsageError(
            f"unknown format '{output_format}': choose from {', '.join(_FORMAT_NAMES)}"
        )
    problems: list[str] = []
    records = read_files(files, problems.append, encoding, report_error)
    for problem in problems:
        report_error(problem)
    works = deduplicate(records)
    if output_format == "text":
        _print_report(records, works)
    else:
        write_records(works, output_format, sys.stdout.buffer)
    if problems:
        raise typer.Exit(1)


def _print_report(records: list[Record], works: list[Record]) -> None:
    by_id = {record.id: record for record in records}
    for work in works:
        if len(work.custom["members"]) > 1:
            print_text(f"Merged: {_one_line(work)}")
            _print_records([by_id[member] for member in work.custom["members"]])
    doubtful = _print_pairs(works, "doubtful", "Doubtful, not merged")
    versions = _print_pairs(works, "versions", "Versions, not merged")
    print_text(
        f"Records: {len(records)}. Works: {len(works)}. "
        f"Doubtful pairs: {doubtful}. Pairs of versions: {versions}."
    )


def _print_pairs(works: list[Record], key: str, heading: str) -> int:
    from harvester.catalogue.matching import Reason

    earlier: dict[str, Record] = {}
    count = 0
    for work in works:
        for related in work.custom.get(key, ()):
            if related["id"] in earlier:
                print_text(f"{heading}: {Reason(related['reason']).wording}")
                _print_records([earlier[related["id"]], work])
                count += 1
        earlier[work.id] = work
    return count


def _print_records(records: list[Record]) -> None:
    for record in records:
        print_text(f"  {record.id}  {_one_line(record)}")
    print_text()


def _one_line(record: Record) -> str:
    names = [name.literal or name.family for name in record.authors or record.editors]
    people = ", ".join(names[:3]) + (" et al." if names[3:] or record.et_al else "")
    byline = f"{people} ({record.year or 'no year'})".lstrip()
    source = ", ".join(filter(None, (record.container, record.volume, record.pages)))
    return " ".join(". ".join(filter(None, (byline, record.title, source))).split())
