import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.options import ConfigOption, FormatOption, OutputFormat
from harvester.cli.output import print_json, print_text, report_error
from harvester.core.config import load_config
from harvester.core.errors import UsageError

if TYPE_CHECKING:
    from citation_styles import Record
    from extractor.pages import PageOptions

_STANDARD_INPUT = "-"


def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="HTML files; - is standard input.")
    ],
    url: Annotated[
        str, typer.Option(help="The page's address, for relative links and for rules.")
    ] = "",
    explain: Annotated[
        bool, typer.Option("--explain", help="Say why the page and each entry were taken or left.")
    ] = False,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND",
            help="Also give out: talk, poster, patent, software or supervised. Repeatable.",
        ),
    ] = None,
    output_format: FormatOption = OutputFormat.TEXT,
    config_file: ConfigOption = None,
) -> None:
    """List the publications on saved web pages.

    \b
    Example:
      harvester page publications.html --url https://example.edu/~ash/ --explain
    """
    from extractor.pages import PageError, find_hits, parse_hits, parse_html

    options = _options(config_file, keep or [], explain=explain)
    failed, count = False, 0
    for file in files:
        try:
            page = find_hits(parse_html(_read(file), url), options)
        except (OSError, PageError) as error:
            report_error(f"{file}: {getattr(error, 'strerror', None) or error}")
            failed = True
            continue
        parsed = parse_hits(page.hits, options)
        records = [record for record in parsed if record]
        if explain:
            dropped = [hit.text for hit, item in zip(page.hits, parsed, strict=True) if not item]
            _explain(file, page.explanation, dropped, output_format)
        if output_format is OutputFormat.TEXT:
            _print_list(file, records)
            continue
        for record in records:
            count += 1
            record.id, record.custom["source"] = str(count), file
            print_json(record.to_csl())
    if failed:
        raise typer.Exit(1)


def _options(config_file: Path | None, keep: list[str], *, explain: bool) -> "PageOptions":
    from dataclasses import replace

    from extractor.pages.keywords import OTHER_KINDS
    from harvester.core.stages import StageOptions

    if unknown := set(keep).difference(OTHER_KINDS):
        raise UsageError(f"--keep {min(unknown)}: use one of {', '.join(sorted(OTHER_KINDS))}")
    options = StageOptions.from_config(load_config(config_file)).pages
    return replace(options, keep=options.keep.union(keep), explain=explain)


def _read(file: str) -> bytes:
    from extractor.pages.dom.document import MAX_BYTES

    if file == _STANDARD_INPUT:
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with Path(file).open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def _explain(
    file: str, reasons: list[str], dropped: list[str], output_format: OutputFormat
) -> None:
    summary, *details = reasons
    details += [f"left (a repeat, or no reference after all): {text[:90]}" for text in dropped]
    for line in (f"{file}: {summary}", *(f"  {detail}" for detail in details)):
        # Standard output holds nothing but records when a program reads it.
        (print_text if output_format is OutputFormat.TEXT else report_error)(line)


def _print_list(file: str, records: list["Record"]) -> None:
    print_text(f"{file}: {len(records) or 'no'} publication{'s' * (len(records) != 1)}")
    for number, record in enumerate(records, 1):
        print_text(f"{number:4}. {record.title or f'(unstructured) {record.raw}'}")
        details = ("; ".join(name.inverted() for name in record.authors), record.container)
        links = (record.doi and f"doi:{record.doi}", record.pdf)
        for line in ((*details, str(record.year or "")), links):
            if any(line):
                print_text("      " + " | ".join(filter(None, line)))
