"""A draft letter to an author: their list to check, and the files for which permission is asked."""

import re
from collections import Counter
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from citation_styles.formats.text import one_line
from citation_styles.text.decoding import decode_text
from harvester.catalogue.query.people import Person
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import iter_works
from harvester.catalogue.store.database import Catalogue
from harvester.core.config.model import Config
from harvester.core.errors import UsageError
from harvester.core.licences import is_open_licence
from harvester.reports.bibliography import references
from harvester.reports.full_texts import copies_of, is_in_a_periodical, works_lacking_text

# At the start of a line, which harvested text never is; a reply may quote it.
_FILE_MARK = re.compile(r"^[> \t]*\[([0-9a-f]{8,16})/([0-9a-f]{12})\]", re.MULTILINE)


class AskedFile(NamedTuple):
    work_id: str
    sha256: str
    reference: str
    url: str

    @property
    def mark(self) -> str:
        return f"[{self.work_id}/{self.sha256[:12]}]"


class Letter(NamedTuple):
    text: str
    files: list[AskedFile]


def draft_letter(catalogue: Catalogue, config: Config, person: Person, language: str) -> Letter:
    selection = Selection(person=person.id)
    records = [work.record for work in iter_works(catalogue, selection)]
    formatted = references(records, config.reports.csl_style, language)
    lines = {work_id: one_line(str(reference)) for work_id, reference in formatted}
    files, manuscripts = [], []
    for work in works_lacking_text(catalogue, selection):
        held = [copy for copy in copies_of(catalogue, work) if copy.sha256]
        if work.id not in lines or any(c.cleared or is_open_licence(c.license) for c in held):
            continue
        # The publisher's version is seldom the author's to give.
        if copy := next((copy for copy in held if copy.version != "published"), None):
            files.append(AskedFile(work.id, copy.sha256, lines[work.id], one_line(copy.url)))
        elif is_in_a_periodical(work.record):
            manuscripts.append(lines[work.id])
    text = _fill(
        config.reports.letters,
        f"{language}.txt",
        name=one_line(str(person.name)),
        references=list(lines.values()),
        files=files,
        manuscripts=manuscripts,
        contact=config.contact,
    )
    if set(files_named_in(text)) != {(f.work_id, f.sha256[:12]) for f in files}:
        raise UsageError(f"{language}.txt: the line of each file must begin with its mark")
    return Letter(text, files)


def files_named_in(letter: str) -> list[tuple[str, str]]:
    """Each as its work's id and the start of its digest."""
    counts = Counter(_FILE_MARK.findall(letter.replace("\xa0", " ")))
    if len(set(counts.values())) > 1:
        raise UsageError(
            "some files are named more often than others, as in a reply that chooses some and "
            "quotes all: keep only the lines of those that are permitted"
        )
    return list(counts)


def _fill(folder: Path | None, template: str, **values: object) -> str:
    if folder and not folder.is_dir():
        raise UsageError(f"{folder}: reports.letters names no folder")
    own = folder / template if folder else None
    path = own if own and own.exists() else resources.files(__package__) / "templates" / template
    if not path.is_file():
        raise UsageError(f"{template}: there is no letter in this language")
    environment = SandboxedEnvironment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    try:
        return environment.from_string(decode_text(path.read_bytes())).render(values)
    except TemplateError as error:
        raise UsageError(f"{path}: {error}") from error
