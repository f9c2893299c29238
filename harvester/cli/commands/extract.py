from pathlib import Path
from typing import Annotated

import typer

from harvester.cli.options import ConfigOption, FormatOption, OutputFormat
from harvester.cli.output import print_json, print_text, report_error
from harvester.core.errors import UsageError


def command(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="Documents, or folders of them.", show_default=False),
    ] = None,
    more_files: Annotated[
        list[str] | None, typer.Option("--file", "-f", metavar="FILE", help="A document.")
    ] = None,
    folders: Annotated[
        list[Path] | None,
        typer.Option(
            "--dir",
            "-d",
            metavar="DIR",
            exists=True,
            file_okay=False,
            help="All documents under this folder.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="OUT",
            file_okay=False,
            help="Write one XML file per document into this folder.",
        ),
    ] = None,
    logs: Annotated[
        Path | None,
        typer.Option(
            "--logs",
            "-l",
            metavar="LOGS",
            file_okay=False,
            help="Log each document in extract.log in this folder.",
        ),
    ] = None,
    header_only: Annotated[
        bool,
        typer.Option("--header-only", help="Read only the first pages: no sections or references."),
    ] = False,
    ocr: Annotated[
        bool, typer.Option("--ocr", help="Read scans and garbled text layers with Tesseract.")
    ] = False,
    text: Annotated[bool, typer.Option("--text", help="Also print the plain text.")] = False,
    output_format: FormatOption = OutputFormat.TEXT,
    config_file: ConfigOption = None,
) -> None:
    """Read title, authors, abstract, sections and references from whole papers.

    Takes PDF, HTML, DOCX and plain text, and with converters PostScript, DOC and RTF.

    \b
    Example:
      harvester extract paper.pdf
      harvester extract --format jsonl papers/*.pdf > papers.jsonl
      harvester extract -d papers -o xml -l logs
    """
    from harvester.cli.extract_files import documents_in, extract_files
    from harvester.cli.extract_output import Log, XmlFolder, describe
    from harvester.core.config import load_config

    given = [*(files or ()), *(more_files or ()), *map(str, folders or ())]
    sources = [
        s for name in given for s in (documents_in(Path(name)) if Path(name).is_dir() else [name])
    ]
    if not sources:
        raise UsageError(
            f"no documents in {', '.join(given)}" if given else "name a file, or a folder with -d"
        )
    config = load_config(config_file)
    switches = {name: True for name, on in (("header_only", header_only), ("ocr", ocr)) if on}
    xml_folder, log = out and XmlFolder(out), logs and Log(logs)
    failed = False
    for source, paper, seconds in extract_files(
        sources, config.papers.model_copy(update=switches), config.worker_count
    ):
        written = xml_folder and xml_folder.write(Path(source), paper)
        if log:
            log.write(source, paper, seconds)
        if paper.error:
            failed = True
            report_error(f"{source}: {paper.error}")
        if output_format is OutputFormat.JSONL:
            print_json({"source": source} | paper.to_json(with_text=text))
        elif not paper.error:
            lines = [f"{source} -> {written}"] if written else describe(source, paper)
            print_text("\n".join([*lines, *[paper.text] * text]))
    if failed:
        raise typer.Exit(1)
