"""What a link or an emphasis has taken in with a field, though it is no part of it."""

import re

from citation_styles import Record
from citation_styles.text.folding import fold
from citation_styles.text.word_lists import read_alternatives
from extractor.pages.hit import Hit

# A translation, a file's format, a date or a remark on the kind of text.
_GLOSS = re.compile(
    r"(?<=.{12}) (?:\[[^\[\]]{12,}\]|\((?:PDF|pdf|HTML)\b[^()]*\)|\([\d/, ]{8,}\)"
    rf"|(?i:\({read_alternatives('title-remarks')}\)))$"
)
_EDITION = re.compile(
    r"(?<=.{12}) \((\d{1,2}(?:\.|nd|rd|th) (?:Aufl(?:age|\.)|[Ee]d(?:ition|\.)))\)$"
)
# DBLP numbers namesakes, and the number of the last author is left before the title.
_NAMESAKE = re.compile(r"^00\d\d, ")
_SHORTEST_REPEAT = 20


def trim(record: Record, hit: Hit) -> None:
    title = _NAMESAKE.sub("", _GLOSS.sub("", record.title))
    if edition := _EDITION.search(title):
        title, record.edition = title[: edition.start()], record.edition or edition[1]
    record.title = title.removesuffix(" by" * bool(record.authors))
    if record.container.endswith(")"):
        # What follows a name in italics explains or translates it.
        name, _, aside = record.container.partition(" (")
        italics = (hit.text[start:end] for start, end, kind in hit.spans if kind == "italic")
        if len(aside) > _SHORTEST_REPEAT and any(fold(name) == fold(text) for text in italics):
            record.container = name
    _drop_repeated_title(record)


def _drop_repeated_title(record: Record) -> None:
    """A card may print the title again in a full reference, where it passes for the venue."""
    title, container = record.title, record.container
    if len(title) < _SHORTEST_REPEAT or not container.startswith(title):
        return
    if container == title and not record.pages:
        record.container = ""
        record.field_confidence.pop("container", None)
    elif container.startswith(". ", len(title)) and record.volume:
        record.container = container[len(title) + 2 :]
