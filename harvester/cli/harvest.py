"""What the harvesting commands show: progress while they run, and a summary at the end."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import typer

from harvester.cli.options import OutputFormat
from harvester.cli.output import print_json, print_text, report_error
from harvester.core.errors import HarvesterError
from harvester.core.phrases import counted, tally

if TYPE_CHECKING:
    from harvester.core.config.model import Config
    from harvester.core.summary import Summary


def harvest(spider: str, config: "Config", output_format: OutputFormat, **arguments: Any) -> None:
    """Run one spider as a command: exit status 1 if some input failed."""
    from harvester.spiders.launching import Job, run_spiders

    with progress() as watch:
        (summary,) = run_spiders(config, [Job(spider, arguments)], watch)
    if isinstance(summary, HarvesterError):
        raise summary
    report(summary, output_format)
    if summary.failed:
        raise typer.Exit(1)


@contextlib.contextmanager
def progress() -> Iterator[Callable[["Summary"], None]]:
    """On a terminal, keeps showing the summary last passed to the function that it yields."""
    if not sys.stderr.isatty():
        yield lambda summary: None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner

    watched: list[Summary] = []
    spinner = Spinner("dots", "Starting")

    def render() -> Spinner:
        if watched:
            spinner.update(text=_counts(watched[-1]))
        return spinner

    console = Console(stderr=True)
    with Live(get_renderable=render, console=console, transient=True, redirect_stdout=False):
        yield watched.append


def report(
    summary: "Summary", output_format: OutputFormat = OutputFormat.TEXT, to_stderr: bool = False
) -> None:
    for failure in summary.failures:
        report_error(str(failure))
    if unlisted := summary.failed - len(summary.failures):
        report_error(f"and {counted(unlisted, 'more failure')}")
    if output_format is OutputFormat.JSONL:
        print_json(summary.to_json())
    elif (
        any((summary.pages, summary.documents, summary.unchanged, summary.entries))
        or not summary.failed
    ):
        with contextlib.redirect_stdout(sys.stderr if to_stderr else sys.stdout):
            for line in _lines(summary):
                print_text(line)


def _counts(summary: "Summary") -> str:
    return (
        f"Read {counted(summary.pages, 'page')} and {counted(summary.documents, 'document')}; "
        f"found {counted(summary.entries, 'entry')} in {counted(summary.lists, 'list')}"
    )


def _lines(summary: "Summary") -> Iterator[str]:
    yield f"{_counts(summary)} ({summary.seconds:.0f} s)."
    if summary.unchanged:
        yield f"Unchanged pages and documents: {summary.unchanged:,}."
    yield f"The catalogue holds {counted(summary.works, 'work')}, {summary.new:,} of them new."
    if summary.unstructured:
        yield (
            f"{counted(summary.unstructured, 'entry')} could not be structured: "
            "see 'harvester export --unstructured'."
        )
    if summary.problems:
        counts = tally(summary.problems.most_common())
        yield f"Passed over: {counts}. '--format jsonl' gives the URLs."
    if skipped := summary.details.get("skipped"):
        yield f"Left out: {tally(skipped.items())}."
    for warning in summary.warnings:
        yield f"Warning: {warning}"
    if summary.works:
        yield "Next: review with 'harvester serve', or 'harvester export --format bibtex'."
    else:
        yield "No publications found. 'harvester page --explain FILE' says why a page was left."
