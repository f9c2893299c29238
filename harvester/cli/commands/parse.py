import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.options import ConfigOption, EncodingOption, FormatOption, OutputFormat
from harvester.cli.output import print_json, print_text, report_error
from harvester.core.config import find_config_file, load_config
from harvester.core.errors import HarvesterError, UsageError

if TYPE_CHECKING:
    from citation_styles import Style
    from citation_styles.parser.references import Explanation


def command(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="One reference a line. Default: standard input."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the labelled spans and who decided.")
    ] = False,
    style: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="A citation style of your own, in TOML. May be repeated."
        ),
    ] = None,
    encoding: EncodingOption = "",
    output_format: FormatOption = OutputFormat.TEXT,
    config_file: ConfigOption = None,
) -> None:
    """Split references in any citation style into their fields.

    \b
    Example:
      harvester parse references.txt --format jsonl
      echo 'Ash, B. (2020). Moss. Urban Botany, 3(1), 5-17.' | harvester parse --explain
    """
    from citation_styles.parser.references import explain_lines

    styles = _load_styles(style or [], config_file)
    file = None if file == Path("-") else file
    source = str(file or "standard input")
    lines = _read_lines(file, source, encoding)
    if not lines:
        report_error(f"{source}: no references found; it is empty")
    printer = _print_json if output_format is OutputFormat.JSONL else _print_readable
    failed = False
    for number, explanation in zip(lines, explain_lines(lines.values(), styles), strict=True):
        explanation.record.id = str(number)
        if error := explanation.record.custom.get("error"):
            report_error(f"{source}, line {number}: {error}")
            failed = True
        printer(explanation, explain)
    if failed:
        raise typer.Exit(1)


def _load_styles(paths: list[Path], config_file: Path | None) -> "tuple[Style, ...]":
    from citation_styles import StyleError, load_styles

    # Checking a configuration takes longer than parsing a short list.
    configured = load_config(config_file).citations.styles if find_config_file(config_file) else []
    try:
        return load_styles([*paths, *configured])
    except StyleError as error:
        raise UsageError(str(error)) from None


def _read_lines(file: Path | None, source: str, encoding: str) -> dict[int, str]:
    """The lines that hold text, by their numbers."""
    from citation_styles.text.decoding import decode

    if file is None and sys.stdin.isatty():
        report_error("reading references from the keyboard, one a line; end with Ctrl-D")
    decoded = decode(file.read_bytes() if file else sys.stdin.buffer.read(), encoding)
    text = decoded.text
    if text.startswith(("%PDF-", "PK\x03\x04")) or text.count("\0") > 8:
        raise HarvesterError(f"{source}: not a text file; expected one reference a line")
    if decoded.assumed:
        report_error(f"{source}: {decoded.remark('--encoding')}")
    lines = enumerate(text.replace("\x1a", "").split("\n"), 1)
    return {number: line.strip() for number, line in lines if line.strip()}


def _print_json(explanation: "Explanation", explain: bool) -> None:
    item = explanation.record.to_csl()
    if explain:
        item["custom"]["decided_by"] = explanation.decided_by
        item["custom"]["spans"] = [
            segment._replace(confidence=round(segment.confidence, 3))._asdict()
            for segment in explanation.segments
        ]
    print_json(item)


def _print_readable(explanation: "Explanation", explain: bool) -> None:
    from citation_styles.record import FIELDS

    record = explanation.record
    print_text(f"{record.id}: {record.raw[:1000]}")
    for name in (*FIELDS, "style"):
        value = getattr(record, name)
        if value and value != "document":
            shown = (
                "; ".join(item.inverted() for item in value) if isinstance(value, list) else value
            )
            print_text(f"  {name:<11} {shown}{' (inferred)' if name in record.inferred else ''}")
    print_text(
        f"  confidence  {record.confidence:.2f}{'' if record.title else ' (no title found)'}"
    )
    if explain and explanation.segments:
        print_text(f"  decided by  {explanation.decided_by}")
        for start, end, label, confidence in explanation.segments:
            print_text(
                f"    {start:>4}-{end:<4} {label:<10} {confidence:.2f}  {record.raw[start:end]}"
            )
    print_text()
