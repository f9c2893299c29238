"""Which part of an entry a line could be, judged by itself."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from citation_styles.names import repeats_previous
from extractor.pages.columns import column_labels
from extractor.pages.dom.lines import Line
from extractor.pages.keywords import STATUSES, Keywords, Reading
from extractor.pages.links import is_button
from extractor.pages.shapes import (
    SHORT_YEAR,
    VENUE_TAG,
    YEAR,
    Shape,
    classes_of,
    count_words,
    has_date,
    has_names,
    is_title_like,
    names_at,
    shape_of,
)
from extractor.pages.signs import LOCATOR, Sign, read_signs

NUMBERING = re.compile(
    r"(?:[\[(（【][A-Za-z]{0,4}[-. ]?\d{1,3}[a-z]?[\])）】][.:]?|\[[A-Za-z+]{1,8}\d{1,4}[a-z]?\]"
    r"|(?![12][09]\d\d)[A-Z]{0,2}\d{1,4}(?:\.\)|[、．]|[.)](?![\d-])"
    r"(?! (?:Jan|Feb|M[aä][iyr]|Apr|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz])\w*\.? \d))"
    r"|\d{1,3}(?= [A-Z](?:\.|[a-z]+,))|#\d{1,4}|[•·▪■●○◦►▶»♦◆・➢✓*]|[-–](?= \w)"
    # Word exports its square bullet as a section sign.
    r"|§(?!§| ?\d{1,4}[a-z]?[ ,–-])) ?"
)
LABEL = re.compile(r"([^\W\d_][^:：.,;\d]{0,24}(?::innen)?) ?[:：](?!innen) ?")

_BIBTEX_START = re.compile(r"@[A-Za-z]{4,15} ?\{")
_RIS_FIELD = re.compile(r"^(TY|ER|[AT][1-3UIB]|[JPSEVI][OFYPLSD]|DO|UR|KW|PB|SN|CY|Y1) -(?: |$)")
_CODE = re.compile(r"[{};]$|[=_`|]|->|::|^[$#>]")
_BARE_NUMBER = re.compile(r"\W*(?:[A-Z]{0,2}\d{1,3}\W*)?|\[\w{1,12}\]")
_ONLY_YEARS = re.compile(r"\W*(?:1[89]|20)\d\d(?:\W{1,3}\d{2,4})?年?\W*")
_BRACKETED_WORDS = re.compile(r" \(([^\d(),.]{5,25})\)")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_BUTTON_LABEL = re.compile(r"[^:]{3,50}: ")
_LONGEST_REFERENCE_WORDS = 60
_MAX_CHATTY_WORDS = 4
_ONLY_AUTHORS = Reading(frozenset({"authors_label"}), 0)
MIN_LIST = 3
"""The fewest entries that can show what a list has in common."""
_LONGEST_LINE = 20_000
_LONGEST_TITLE = 250
_MAX_BIBTEX_LINES = 80


class Kind(IntEnum):
    TEXT = auto()
    YEAR = auto()
    MARKER = auto()
    BUTTONS = auto()
    PROSE = auto()
    NOTE = auto()
    SOURCE = auto()
    BOILERPLATE = auto()


@dataclass(slots=True, eq=False)
class Part:
    """A line, and how clearly it shows names, a title, and a venue or date.

    `lead` is how its first words are set; `restates` marks a second mention of a title.
    `as_text` is the other reading of a line that only a few words make running text.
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
    people: tuple[str, ...] = ()
    has_coauthors: bool = False
    label: frozenset[str] = frozenset()
    as_text: "Part | None" = None


def read_each_line(lines: list[Line], keywords: Keywords) -> list[Part]:
    parts: list[Part] = []
    open_braces = bibtex_lines = 0
    columns = column_labels(lines, keywords)
    skips_chrome = not _may_trap_entries(lines)
    for index, line in enumerate(lines):
        part = Part(line, index)
        if line.box.chrome and skips_chrome:
            part.kind = Kind.BOILERPLATE
            parts.append(part)
            continue
        if _BIBTEX_START.match(line.text):
            open_braces, bibtex_lines = 0, _MAX_BIBTEX_LINES
        if _RIS_FIELD.match(line.text):
            part.kind = Kind.SOURCE
            line.text = _RIS_FIELD.sub(r"\1  - ", line.text)
        elif bibtex_lines:
            part.kind = Kind.SOURCE
            open_braces += line.text.count("{") - line.text.count("}")
            bibtex_lines = bibtex_lines - 1 if open_braces > 0 else 0
        elif line.box.tag == "pre" and _CODE.search(line.text) and "://" not in line.text:
            part.kind = Kind.BOILERPLATE
        else:
            if parts and parts[-1].kind is Kind.MARKER and line.box.tag != "th":
                part.label = parts[-1].label
            part.label = columns.get(index, part.label)
            read_part(part, keywords)
        parts.append(part)
    return parts


def _may_trap_entries(lines: list[Line]) -> bool:
    """A missing end tag can put a list inside a menu. Other menus need not be read."""
    return sum(line.box.chrome and bool(YEAR.search(line.text)) for line in lines) >= MIN_LIST


def read_part(part: Part, keywords: Keywords) -> None:
    line = part.line
    if len(line.text) > _LONGEST_LINE:
        part.kind = Kind.BOILERPLATE
    elif _ONLY_YEARS.fullmatch(line.text):
        part.kind, part.venue, part.dated = Kind.YEAR, Sign.WEAK, True
    elif _BARE_NUMBER.fullmatch(line.text):
        part.kind = Kind.BUTTONS if line.anchors else Kind.MARKER
    elif label := _label_cell(line, keywords):
        # Labels side by side head the columns of a table.
        part.kind, part.label = Kind.MARKER, frozenset() if part.label else label
    else:
        _read_text(part, keywords)


def _read_text(part: Part, keywords: Keywords) -> None:
    line = part.line
    numbering = NUMBERING.match(line.text)
    start = numbering.end() if numbering else 0
    part.numbered = bool(numbering) and not line.text.startswith("*")
    part.lead = "".join(sorted({span.kind[0] for span in line.spans if span.start <= start + 1}))
    if tag := VENUE_TAG.match(line.text, start):
        start = tag.end()
    if label := LABEL.match(line.text, start):
        keys, unknown = keywords.labels.read(label[1])
        if keys and not unknown:
            part.label, start = keys, label.end()
    body = _without_buttons(line, start, keywords)
    for low, high in reversed(author_roles(body, keywords)):
        body = body[:low] + body[high:]
    shape = shape_of(body, keywords)
    part.words = count_words(shape.classes)
    role = line.role()
    if _is_only_buttons(part, body, shape.classes, keywords):
        part.kind = Kind.BUTTONS
    elif "abstract" in part.label or (role == "abstract" and part.words > 15):
        part.kind = Kind.PROSE
    elif "note_label" in part.label or (
        role == "noise" and part.words < 15 and not YEAR.search(line.text)
    ):
        part.kind = Kind.NOTE
    else:
        _read_signs(part, body, shape, keywords, is_tagged=bool(tag))


def _read_signs(
    part: Part, body: str, shape: Shape, keywords: Keywords, *, is_tagged: bool
) -> None:
    signs = read_signs(part.line, body, shape, keywords)
    part.names, part.title, part.venue, part.people, part.has_coauthors = signs
    part.dated = has_date(shape.classes) or is_tagged or bool(SHORT_YEAR.search(body))
    if part.words <= 3 and part.title and not part.dated and is_status(body, keywords):
        part.title, part.venue = Sign.NONE, Sign.SURE
    _trust_markup(part, part.line.role())
    if _is_prose(part, body, shape.classes, keywords):
        is_brief = shape.classes.count("w") < 15 and "K" not in shape.classes
        if is_brief and shape.classes.count("s") <= _MAX_CHATTY_WORDS and body[-1] != ":":
            part.as_text = replace(part)
        part.kind = Kind.PROSE
    elif _is_remark(part, body, keywords):
        part.kind = Kind.NOTE
    elif _is_small_print(part, body, keywords):
        part.kind = Kind.BOILERPLATE
    if part.kind is not Kind.TEXT:
        part.names = part.title = part.venue = Sign.NONE


def author_roles(text: str, keywords: Keywords) -> list[tuple[int, int]]:
    """The "(Author)" that research databases put behind each name."""
    return [
        role.span()
        for role in (_BRACKETED_WORDS.finditer(text) if "(" in text else ())
        if keywords.labels.read(role[1]) == _ONLY_AUTHORS
    ]


def _label_cell(line: Line, keywords: Keywords) -> frozenset[str]:
    """A field's name in a cell of its own, before the cell with its value."""
    is_cell = line.box.tag in ("td", "th", "dt") or "label" in line.box.names
    if is_cell and len(line.text) < 25 and not line.anchors:
        keys, unknown = keywords.labels.read(line.text)
        if not unknown and not any(map(str.isdigit, line.text)):
            return keys
    return frozenset()


def _without_buttons(line: Line, start: int, keywords: Keywords) -> str:
    kept = []
    for anchor in line.anchors:
        if anchor.start >= start and is_button(line.text[anchor.start : anchor.end], keywords):
            kept.append(line.text[start : anchor.start])
            start = anchor.end
    return "".join(kept) + line.text[start:]


def _is_only_buttons(part: Part, body: str, classes: str, keywords: Keywords) -> bool:
    line = part.line
    if not classes.strip('.,;:()"-'):
        return True
    has_buttons = len(body) < len(line.text) - 2 and bool(line.anchors)
    if line.anchors and not (part.numbered or part.lead) and (label := _BUTTON_LABEL.match(body)):
        # "Full paper (2020): PDF"
        keys, unknown = keywords.links.read(label[0])
        if keys and unknown <= 3 and len(body) - label.end() < 45 and not part.label:
            return True
    if part.words > 12 or (line.box.heading and not line.anchors) or line.role() == "title":
        return False
    is_linked = line.share("link") > 0.7
    if is_linked and len(line.anchors) > 2 and part.words <= 2 * len(line.anchors):
        first = line.text[line.anchors[0].start : line.anchors[0].end]
        opens_with_title = first.count(" ") > 1 and not keywords.links.read(first).keys
        return not (names_at(classes) or opens_with_title) and "y" not in classes
    is_venue = not line.anchors and classes.strip(".") == "V"
    if is_button(body, keywords) and "y" not in classes and not is_venue:
        return True
    return (
        has_buttons
        and is_linked
        and part.words <= 4
        and "b" not in part.lead
        and not is_title_like(classes.partition("(")[0])
    )


def _trust_markup(part: Part, role: str) -> None:
    if "title_label" in part.label or (role == "title" and part.names is not Sign.SURE):
        part.title = Sign.SURE if part.words > 1 else Sign.WEAK
        part.names = Sign.NONE
    elif "authors_label" in part.label or (role == "authors" and part.names):
        part.names = Sign.SURE
        part.title = part.title if part.dated else Sign.NONE
    elif "venue_label" in part.label or role == "venue":
        part.venue = Sign.SURE
        part.title = min(part.title, Sign.WEAK if part.names else Sign.NONE)
    elif any(mark.role == "title" for mark in part.line.marks):
        part.title = Sign.SURE


def is_status(text: str, keywords: Keywords) -> bool:
    """ "Under review" stands where the venue will."""
    keys, unknown = keywords.works.read(text)
    return not unknown and not keys.isdisjoint(STATUSES)


def _is_remark(part: Part, body: str, keywords: Keywords) -> bool:
    """A line that opens with "Winner of" or "Reviewed by" remarks on the entry before."""
    if part.words > 25 or part.line.box.heading:
        return False
    words = body.split(maxsplit=3)[:3]
    opening = " ".join(words)
    if not keywords.remarks.occur_in(opening):
        return False
    readings = (keywords.remarks.read(" ".join(words[:count])) for count in (2, 3))
    if any("remark" in keys and not unknown for keys, unknown in readings):
        return True
    if part.words > 15 or part.names is Sign.SURE:
        return False
    return "prize" in keywords.remarks.read(opening).keys and not YEAR.search(opening[:12])


def _is_small_print(part: Part, body: str, keywords: Keywords) -> bool:
    is_reference = part.names is Sign.SURE and (part.title is not Sign.SURE or part.dated)
    if part.line.box.heading or (is_reference and len(part.people) > 2):
        return False
    if "©" in body[:40] or "Ⓒ" in body:
        return True
    is_plain = part.words < 25 and (not part.lead or part.words < 6) and not part.line.marks
    text = part.line.text if part.label else body
    # "A. Ash (corresponding author)"
    text = _ASIDE.sub("", text) if part.names else text
    return is_plain and not is_reference and "boilerplate" in keywords.remarks.read(text).keys


def _is_prose(part: Part, body: str, classes: str, keywords: Keywords) -> bool:
    """Running text also holds names and years."""
    is_cited = part.venue is Sign.SURE and part.dated
    prose_words = classes.count("s")
    if is_cited and LOCATOR.search(classes) and part.words < _LONGEST_REFERENCE_WORDS:
        prose_words -= 3
    is_long = classes.count("w") + 8 * classes.count("K") > (45 if is_cited else 25)
    is_long = is_long or (part.words > 35 and not (part.names or part.dated))
    if not (is_long or prose_words >= 2 or (prose_words and classes.endswith(("s.", ":")))):
        return False
    opens_with_names = has_names(classes) or repeats_previous(body) or body.startswith("(")
    is_entry = opens_with_names and part.names and (part.venue or not part.title)
    return not (part.line.box.heading or is_entry or _leads_with_title(part.line, keywords))


def _leads_with_title(line: Line, keywords: Keywords) -> bool:
    if line.role() == "title" or line.text.startswith(('"', "“", "„", "«", "「")):
        return True
    first = next((span for span in line.spans if span.start < 8), None)
    if first is None or first.end - first.start > _LONGEST_TITLE:
        return False
    classes = classes_of(line.text[first.start : first.end], keywords)
    return is_title_like(classes) and (first.kind != "italic" or classes.count("s") < 3)
