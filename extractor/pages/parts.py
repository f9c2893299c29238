"""Which part of an entry a line could be, judged by itself."""

import re
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from citation_styles import Span
from citation_styles.names import repeats_previous
from extractor.pages.keywords import Keywords
from extractor.pages.lines import Line
from extractor.pages.links import is_button
from extractor.pages.shapes import YEAR, classes_of, count_words, has_names, is_title_like, names_at

NUMBERING = re.compile(
    r"(?:[\[(（【][A-Za-z]{0,4}[-. ]?\d{1,3}[a-z]?[\])）】][.:]?|\[[A-Za-z+]{1,8}\d{1,4}[a-z]?\]"
    r"|(?![12][09]\d\d)[A-Z]{0,2}\d{1,4}(?:\.\)|[、．]|[.)](?![\d-])"
    r"(?! (?:Jan|Feb|M[aä][iyr]|Apr|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz])\w*\.? \d))"
    r"|#\d{1,4}|[•·▪■●○◦►▶»§♦◆・➢✓*]|[-–](?= \w)) ?"
)
LABEL = re.compile(r"([^\W\d_][^:：.,;\d]{0,24}(?::innen)?) ?[:：](?!innen) ?")

_BIBTEX_START = re.compile(r"@[A-Za-z]{4,15} ?\{")
_RIS_FIELD = re.compile(r"^(TY|ER|[AT][1-3UIB]|[JPSEVI][OFYPLSD]|DO|UR|KW|PB|SN|CY|Y1) -(?: |$)")
_BARE_NUMBER = re.compile(r"\W*(?:[A-Z]{0,2}\d{1,3}\W*)?|\[\w{1,12}\]")
_ONLY_YEARS = re.compile(r"\W*(?:1[89]|20)\d\d(?:\W{1,3}\d{2,4})?年?\W*")
_BUTTON_LABEL = re.compile(r"[^:]{3,50}: ")
_VOLUME = re.compile(r",? \d{1,3}\b")
_PIECE = re.compile(r'[^.,;()"]+')
_QUOTED = re.compile(r'"[^"]*?(?:K|[NWwC][^"]*?[NWwC]|C)[^"]*"')
_LOCATOR = re.compile(r"d\(d\)|[dy][-:;]d|V\.?:?d|[,.]Id|,i:|u")
_SURE_NAMES_LATER = re.compile(
    r"[,.(\"-](?:f?)(?:I+p*N[,&.)]|N,?I+[,&;]|NI?N[,&]+NI?N(?:[,&.)]|$))"
)
_LONGEST_REFERENCE_WORDS = 60
_MAX_BIBTEX_LINES = 80


class Kind(Enum):
    TEXT = auto()
    YEAR = auto()
    MARKER = auto()
    BUTTONS = auto()
    PROSE = auto()
    NOTE = auto()
    SOURCE = auto()
    BOILERPLATE = auto()


class Sign(IntEnum):
    NONE = 0
    WEAK = 1
    SURE = 2


@dataclass(slots=True, eq=False)
class Part:
    """A line, and how clearly it shows names, a title, and a venue or date.

    `lead` is how its first words are set; `restates` marks a second mention of a title.
    """

    line: Line
    index: int
    kind: Kind = Kind.TEXT
    names: Sign = Sign.NONE
    title: Sign = Sign.NONE
    venue: Sign = Sign.NONE
    dated: bool = False
    numbered: bool = False
    restates: bool = False
    lead: str = ""
    words: int = 0
    label: frozenset[str] = frozenset()


def read_parts(lines: list[Line], keywords: Keywords) -> list[Part]:
    parts = []
    open_braces = bibtex_lines = 0
    for index, line in enumerate(lines):
        part = Part(line, index)
        if _BIBTEX_START.match(line.text):
            open_braces, bibtex_lines = 0, _MAX_BIBTEX_LINES
        if _RIS_FIELD.match(line.text):
            part.kind = Kind.SOURCE
            line.text = _RIS_FIELD.sub(r"\1  - ", line.text)
        elif bibtex_lines:
            part.kind = Kind.SOURCE
            open_braces += line.text.count("{") - line.text.count("}")
            bibtex_lines = bibtex_lines - 1 if open_braces > 0 else 0
        else:
            if parts and parts[-1].kind is Kind.MARKER and line.box.tag != "th":
                part.label = parts[-1].label
            _read_part(part, keywords)
        parts.append(part)
    return parts


def _read_part(part: Part, keywords: Keywords) -> None:
    line = part.line
    text = line.text
    if _ONLY_YEARS.fullmatch(text):
        part.kind, part.venue, part.dated = Kind.YEAR, Sign.WEAK, True
        return
    if _BARE_NUMBER.fullmatch(text):
        part.kind = Kind.BUTTONS if line.anchors else Kind.MARKER
        return
    if label := _label_cell(line, keywords):
        part.kind, part.label = Kind.MARKER, frozenset() if part.label else label
        return
    numbering = NUMBERING.match(text)
    start = numbering.end() if numbering else 0
    part.numbered = bool(numbering) and not text.startswith("*")
    part.lead = "".join(sorted(span.kind[0] for span in line.spans if span.start <= start + 1))
    label, start = _label_at(text, start, keywords)
    label = part.label = label or part.label
    body = _without_buttons(line, start, keywords)
    classes = classes_of(body, keywords)
    part.words = count_words(classes)
    role = line.role()
    if not classes.strip('.,;:()"-') or _is_only_buttons(part, body, keywords):
        part.kind = Kind.BUTTONS
    elif "abstract" in label or (role == "abstract" and part.words > 15):
        part.kind = Kind.PROSE
    elif "note_label" in label or (role == "noise" and not YEAR.search(text)):
        part.kind = Kind.NOTE
    else:
        _read_signs(part, body, classes, keywords)
        _trust_markup(part, label, role)
        _doubt(part, body, classes, keywords)


def _label_cell(line: Line, keywords: Keywords) -> frozenset[str]:
    """A field's name in a cell of its own, before the cell with its value."""
    is_cell = line.box.tag in ("td", "th", "dt") or "label" in line.box.names
    if is_cell and len(line.text) < 25 and not line.anchors:
        keys, unknown = keywords.labels.read(line.text)
        if not unknown and not any(map(str.isdigit, line.text)):
            return keys
    return frozenset()


def _label_at(text: str, start: int, keywords: Keywords) -> tuple[frozenset[str], int]:
    if label := LABEL.match(text, start):
        reading = keywords.labels.read(label[1])
        if reading.keys and not reading.unknown:
            return reading.keys, label.end()
    return frozenset(), start


def _without_buttons(line: Line, start: int, keywords: Keywords) -> str:
    kept = []
    for anchor in line.anchors:
        if anchor.start >= start and is_button(line.text[anchor.start : anchor.end], keywords):
            kept.append(line.text[start : anchor.start])
            start = anchor.end
    return "".join(kept) + line.text[start:]


def _is_only_buttons(part: Part, body: str, keywords: Keywords) -> bool:
    line = part.line
    if body != line.text and not part.numbered and (label := _BUTTON_LABEL.match(body)):
        # "Full paper (2020): PDF"
        keys, unknown = keywords.links.read(label[0])
        if keys and unknown <= 3 and len(body) - label.end() < 45:
            return True
    if part.words > 8 or (line.box.heading and not line.anchors):
        return False
    if (
        line.share("link") == 1
        and len(line.anchors) > 2
        and part.words <= 2 * len(line.anchors)
        and not names_at(classes_of(body, keywords))
    ):
        return True
    is_venue = (
        body == line.text
        and not line.anchors
        and part.words == 1
        and "V" in classes_of(body, keywords)
    )
    if is_button(body, keywords) and not YEAR.search(body) and not is_venue:
        return True
    return body != line.text and part.words <= 4 and line.share("link") > 0.7 and not part.lead[1:]


def _read_signs(part: Part, body: str, classes: str, keywords: Keywords) -> None:
    part.dated = "y" in classes
    rest = _read_names(part, body, classes, keywords)
    if "V" in rest or _LOCATOR.search(rest) or rest.lstrip("(,").startswith("i"):
        part.venue = Sign.SURE
    elif part.dated:
        part.venue = Sign.WEAK
    part.title = max(_title_in_words(rest), _title_in_emphasis(part.line, keywords))
    stands_out = part.line.box.heading or part.lead.strip("i")
    if part.names is Sign.WEAK and not rest.strip(".,"):
        part.title = Sign.WEAK if stands_out else Sign.NONE
    elif part.title is Sign.SURE and not part.dated and not _LOCATOR.search(rest):
        part.venue = min(part.venue, Sign.WEAK)
    elif part.words and not (part.names or part.venue or part.title):
        part.title = Sign.WEAK


def _read_names(part: Part, body: str, classes: str, keywords: Keywords) -> str:
    """Returns the classes that follow a leading list of names."""
    for phrase in keywords.with_phrase.finditer(body[:400]):
        before = body[: phrase.start()].rstrip()
        if before[-1:] in "([,.;" or before[-1].isdigit():
            rest = classes_of(body[phrase.end() :], keywords)
            if (run := names_at(rest)) and (run.sure or len(phrase[0]) > 3):
                part.names = Sign.SURE
                return classes_of(before, keywords) + "," + rest[run.length :]
    if ditto := repeats_previous(body):
        part.names = Sign.SURE
        return classes_of(body[ditto:], keywords)
    start = 1 if classes.startswith("y") or body.startswith(("by ", "By ")) else 0
    run = names_at(classes, start)
    if run and not (body.startswith("J. ") and run.length == 2 and "d" in classes[:7]):
        rest = classes[start + run.length :]
        if run.sure or not rest.strip(".") or (rest[0] in ".,:(" and part.dated and not part.lead):
            part.names = Sign.SURE if run.sure else Sign.WEAK
            return rest
    if _SURE_NAMES_LATER.search(classes.partition("V")[0].partition(",i")[0]):
        part.names = Sign.SURE
    return classes


def _title_in_words(classes: str) -> Sign:
    if _QUOTED.search(classes):
        return Sign.SURE
    best = Sign.NONE
    for found in _PIECE.finditer(classes):
        piece = found[0].lstrip(":-y")
        words, lower = count_words(piece), piece.count("w")
        if piece.startswith(("i", "V")) or "V" in piece:
            before_venue = piece.partition("V")[0]
            is_title = before_venue.count("w") >= 3 or (lower >= 4 and piece[0] not in "iV")
            return Sign.SURE if is_title else best
        if words >= 3:
            numbered = "d" in piece or "y" in piece or _is_number_next(classes, found.end())
            if words >= 7 or lower >= 2 or "K" in piece or not numbered:
                return Sign.SURE
            best = Sign.WEAK
    return best


def _is_number_next(classes: str, position: int) -> bool:
    return classes[position : position + 4].lstrip(".,(I)").startswith(("d", "y", "V"))


def _title_in_emphasis(line: Line, keywords: Keywords) -> Sign:
    whole = [Span(0, len(line.text), "bold")]
    for start, end, kind in whole if line.box.heading else line.spans[:12]:
        classes = classes_of(line.text[start:end], keywords) if end - start > 10 else ""
        might_be_journal = kind == "italic" or _VOLUME.match(line.text, end)
        if is_title_like(classes) and (classes.count("w") > 2 or not might_be_journal):
            return Sign.SURE
    return Sign.NONE


def _trust_markup(part: Part, label: frozenset[str], role: str) -> None:
    if "title_label" in label or (role == "title" and part.names is not Sign.SURE):
        part.title = max(part.title, Sign.SURE if part.words > 1 else Sign.WEAK)
        part.names = Sign.NONE
    elif "authors_label" in label or (role == "authors" and part.names):
        part.names = Sign.SURE
        part.title = part.title if part.dated else Sign.NONE
    elif "venue_label" in label or role == "venue":
        part.venue = Sign.SURE
        part.title = min(part.title, Sign.WEAK if part.names else Sign.NONE)
    elif any(mark.role == "title" for mark in part.line.marks):
        part.title = Sign.SURE


def _doubt(part: Part, body: str, classes: str, keywords: Keywords) -> None:
    """Running text and a page's small print also hold names and years."""
    line = part.line
    cited = part.venue is Sign.SURE and part.dated
    starts_with_names = has_names(classes)
    if not (cited and part.names is Sign.SURE and part.title) and not line.box.heading:
        is_short = part.words < 25 and part.lead in ("", "i", "l")
        if "©" in body or (is_short and "boilerplate" in keywords.remarks.read(body).keys):
            part.kind = Kind.NOTE if part.names and part.title else Kind.BOILERPLATE
    if part.names and not part.title and part.kind is Kind.BOILERPLATE and starts_with_names:
        part.kind = Kind.TEXT
    is_entry = (starts_with_names or _opens_with_coauthors(body, keywords)) and bool(part.venue)
    if line.box.heading or is_entry or _leads_with_title(line, keywords):
        return
    prose_words = classes.count("s")
    if cited and _LOCATOR.search(classes) and part.words < _LONGEST_REFERENCE_WORDS:
        prose_words -= 3
    is_long = classes.count("w") + 8 * classes.count("K") > (45 if cited else 25)
    if is_long or prose_words >= 2 or (prose_words == 1 and classes.endswith(("s.", ":"))):
        part.kind = Kind.PROSE
        part.names = part.title = part.venue = Sign.NONE


def _opens_with_coauthors(body: str, keywords: Keywords) -> bool:
    return bool(repeats_previous(body) or (body[0] == "(" and keywords.with_phrase.match(body, 1)))


def _leads_with_title(line: Line, keywords: Keywords) -> bool:
    if line.role() == "title" or line.text.startswith(('"', "“", "„", "«", "「")):
        return True
    first = next((span for span in line.spans if span.start < 8), None)
    return bool(first and is_title_like(classes_of(line.text[first.start : first.end], keywords)))
