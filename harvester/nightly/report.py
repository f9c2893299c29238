"""The morning report, as text, as one self-contained HTML page, and as JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from harvester.core.atomic_files import atomic_write
from harvester.core.phrases import counted, tally
from harvester.core.urls import is_web_url
from harvester.delivery.report import Delivered
from harvester.nightly.outcome import Outcome

# The text goes into cron's mail; the page has every line.
_TEXT_LINES_PER_SECTION = 20
_HEADLINE = {
    "new": "new",
    "held": "already held",
    "waiting": "waiting",
    "delivered": "delivered",
    "failed": "failed",
}


class _Line(NamedTuple):
    """`place` is where the review application shows it."""

    text: str
    work_id: str = ""
    detail: str = ""
    url: str = ""
    preview: str = ""
    place: str = ""


class _Section(NamedTuple):
    title: str
    lines: list[_Line]
    is_alarming: bool = False


def save_report(outcome: Outcome, folder: Path) -> None:
    """`latest.json` is for monitoring, so a delivery by day must not hide how the night went."""
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"night-{outcome.started:%Y-%m-%dT%H%M%S}Z"
    outcome.report_path = folder / f"{stem}.html"
    summary = json.dumps(outcome.to_json(), ensure_ascii=False, indent=2)
    for name, content in (
        (f"{stem}.html", html_report(outcome)),
        (f"{stem}.txt", text_report(outcome)),
        ("latest-delivery.json" if outcome.only_delivers else "latest.json", summary),
    ):
        with atomic_write(folder / name) as stream:
            stream.write(f"{content}\n".encode("utf-8", "replace"))


def text_report(outcome: Outcome) -> str:
    figures = outcome.figures()
    lines = [
        _title(outcome),
        tally((label, figures[name]) for name, label in _HEADLINE.items()) + ".",
        _effort(outcome),
    ]
    limit = None if outcome.dry_run else _TEXT_LINES_PER_SECTION
    for section in _sections(outcome):
        lines += ["", f"{section.title} ({len(section.lines):,})"]
        for line in section.lines[:limit]:
            lines.append("  " + "  ".join(filter(None, (line.work_id, line.text))))
            details = [line.detail, line.url, line.place, *line.preview.splitlines()]
            lines += [f"      {detail}" for detail in details if detail]
        if limit and len(section.lines) > limit:
            lines.append(f"  and {len(section.lines) - limit:,} more")
    if figures["waiting"]:
        lines += ["", f"Next: run 'harvester serve', and open {outcome.web_address}/review"]
    if outcome.report_path:
        lines += ["", f"The whole report: {outcome.report_path}"]
    return "\n".join(lines)


def html_report(outcome: Outcome) -> str:
    from jinja2 import Environment, PackageLoader

    environment = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
    environment.tests["web_url"] = is_web_url
    figures = outcome.figures()
    return environment.get_template("report.html").render(
        title=_title(outcome),
        headline=[(figures[name], label) for name, label in _HEADLINE.items()],
        effort=_effort(outcome),
        sections=list(_sections(outcome)),
    )


def _title(outcome: Outcome) -> str:
    kind = "Dry run" if outcome.dry_run else "Delivery" if outcome.only_delivers else "Harvest"
    return f"{kind} of {outcome.started.astimezone():%Y-%m-%d %H:%M}"


def _effort(outcome: Outcome) -> str:
    figures = outcome.figures()
    pages, unchanged = figures["pages"], figures["unchanged"]
    documents = sum(harvest.documents for harvest in outcome.harvests)
    text = (
        f"Read {counted(pages, 'page')} and {counted(documents, 'document')}; "
        f"{unchanged:,} unchanged. The catalogue holds {counted(outcome.works, 'work')}."
    )
    if outcome.enriched:
        text += f" Authorities completed {outcome.enriched:,}."
    if problems := outcome.problems:
        text += f" Passed over: {tally(problems.most_common())}."
    return text


def _sections(outcome: Outcome) -> Iterator[_Section]:
    """What needs a person comes first."""
    review = f"{outcome.web_address}/review"
    sections = [
        _Section("Failed", [_Line(str(failure)) for failure in outcome.failures], True),
        _Section("Warnings", [_Line(warning) for warning in outcome.warnings], True),
    ]
    if delivery := outcome.delivery:
        verb = "Would be sent" if outcome.dry_run else "Delivered"
        for target in delivery.targets:
            lines = [_delivered(sent) for sent in target.delivered]
            sections.append(_Section(f"{verb} to {target.name}", lines))
        lists = [
            _Line(
                f"{one.title or one.url}: {one.waiting:,} of {counted(one.entries, 'entry')}",
                place=f"{review}/list?{urlencode({'url': one.url}, safe=':/')}",
            )
            for one in outcome.waiting_lists
        ]
        sections.append(_Section("Lists with waiting works", lists))
        waiting = [
            _Line(w.description, w.work_id, str(w.wait), place=f"{review}/works/{w.work_id}")
            for w in delivery.waiting
        ]
        sections.append(_Section("Waiting for review", waiting))
    new = [_Line(description, work_id) for work_id, description in outcome.new_works.items()]
    sections.append(_Section("New in the catalogue", new))
    return (section for section in sections if section.lines)


def _delivered(sent: Delivered) -> _Line:
    files = [*sent.files, *(f"{name} (sent, not confirmed)" for name in sent.unconfirmed_files)]
    detail = f"with {', '.join(files)}" if files else "metadata only"
    return _Line(sent.description, sent.work_id, detail, sent.url or sent.remote_id, sent.preview)
