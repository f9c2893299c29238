"""Where `harvester extract` puts its results: the terminal, XML files and a log."""

import datetime
from collections.abc import Iterator
from pathlib import Path

from extractor.papers import Paper
from extractor.papers.xml_report import to_xml
from harvester.cli.output import printable

LOG_NAME = "extract.log"


class XmlFolder:
    """One file per document, named after it; documents of one name are numbered."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._taken: set[str] = set()

    def write(self, source: Path, paper: Paper) -> Path:
        name, number = source.stem, 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{source.stem}-{number}"
        self._taken.add(name.casefold())
        path = self._folder / f"{name}.xml"
        path.write_bytes(to_xml(paper, source.name))
        return path


class Log:
    """One line per document: time, file, status, seconds and reason, separated by tabs."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / LOG_NAME

    def write(self, source: str, paper: Paper, seconds: float) -> None:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        fields = (
            now,
            source,
            paper.status,
            f"{seconds:.2f}",
            paper.error or "; ".join(paper.warnings),
        )
        with self._path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            print("\t".join(" ".join(printable(field).split()) for field in fields), file=log)


def describe(source: str, paper: Paper) -> Iterator[str]:
    """The paper in lines for people to read."""
    yield source
    rows = [("Kind", paper.kind.value), ("Title", paper.title)]
    for author in paper.authors:
        rows.append(("Author", str(author.name) + f" <{author.email}>" * bool(author.email)))
        rows += [("", f"  {affiliation}") for affiliation in author.affiliations]
    rows += [
        ("Venue", paper.venue),
        ("Year", str(paper.year or "")),
        ("DOI", paper.doi),
        ("arXiv", paper.arxiv),
        ("Language", paper.language),
        ("Licence", paper.license or paper.license_statement),
        ("Version", "the publisher's" * paper.is_publisher_version),
        ("Keywords", "; ".join(paper.keywords)),
        ("Abstract", paper.abstract),
    ]
    for index, section in enumerate(paper.sections):
        heading = f"{section.number} {section.title}".strip()
        rows.append(("Sections" * (index == 0), "  " * (section.level - 1) + heading))
    if paper.references:
        cited = len({anchor.reference for anchor in paper.anchors})
        rows.append(
            ("References", f"{len(paper.references)}, of which {cited} are cited in the text")
        )
    rows += [("Entry", hit.text) for hit in paper.hits]
    rows += [("Warning", warning) for warning in paper.warnings]
    yield from (f"  {label:<11}{value}" for label, value in rows if value)
    yield ""
