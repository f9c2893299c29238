"""From the lines of an entry to its hit: the reference itself, without buttons and abstract."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from citation_styles import Record
from extractor.pages.dom.lines import Box, Line
from extractor.pages.features.text import LABEL, NUMBERING, label_keys
from extractor.pages.hit import Hit, Link, Mark
from extractor.pages.keywords import Keywords
from extractor.pages.links import Resolver, is_button
from extractor.pages.lists.cutting import Cut
from extractor.pages.lists.passage import Passage, Range

_FIELD_ROLES = frozenset({"title", "authors", "venue"})
_BRACKETED_WORDS = re.compile(r" \(([^\d(),.]{5,25})\)")
_SHORTEST_PROSE = 100
_MAX_NAME_WORDS = 4
_LABEL_ROLES = {"title_label": "title", "authors_label": "authors", "venue_label": "venue"}
_INNER_LABEL = re.compile(r"(?<!\w)([^\W\d_]{3,14}) ?[:：] ?")
# As in "Slides: PDF".
_INTRODUCTION = re.compile(r"(?:^|[.;|] )([^.;|:]{3,48}): $")
_FILE_SIZE = re.compile(r" ?[(\[][\w ,.:;-]{0,20}?\d ?[kKM]i?B(?:yte)?[\w ,]{0,20}[)\]]")
# "[Data set]. Zenodo" is part of the reference.
_BRACKETED = re.compile(r"\[[^\[\]]{2,40}\](?!\. \w)")
_BEFORE_BUTTON = " [(|/·•→»<,;–—-"
_AFTER_BUTTON = " ])|/·•>,;"
_LAST_WORDS = re.compile(r"(?<=[.|)\]] )[^.|()\[\]]{3,40}$|(?<= )Abstract$")
_MAX_BUTTON_WORDS_AT_END = 4
_LINK_SCHEMES = ("javascript:", "mailto:", "tel:", "data:", "#")


def build_hit(lines: Sequence[Line], entry: Cut, resolve: Resolver, keywords: Keywords) -> Hit:
    passage = Passage("")
    for field, run in groupby(entry.reference, entry.fields.get):
        numbers = list(run)
        # A lone line is the whole reference, whatever it seems to hold.
        role = (field or "") if len(entry.reference) > 1 else ""
        parts = [
            passage_of(lines[n], _outer_label(lines, n, keywords) or role, keywords)
            for n in numbers
        ]
        if role == "authors" and _are_one_name_a_line(parts):
            byline = "; ".join(part.text.strip(" ,;") for part in parts)
            parts = [Passage(byline, marks=[Mark(0, len(byline), role)])]
        for part in parts:
            passage = passage.then(part, on_new_line=True)
    asides = [lines[n] for n in entry.extent if n not in entry.reference]
    linking = [lines[n] for n in entry.extent if n in entry.reference or not _is_prose(lines[n])]
    abstract = _abstract_in(asides, keywords)
    return Hit(
        text=passage.text,
        spans=list(passage.spans),
        marks=list(passage.marks),
        links=list(dict.fromkeys(link for line in linking for link in _links(line, resolve))),
        declared=Record(abstract=abstract) if abstract else None,
    )


def passage_of(line: Line, role: str, keywords: Keywords) -> Passage:
    """`role` is that of the whole line, if it is known."""
    length = len(line.text)
    labels = list(_labels(line.text, keywords))
    ends = [*(label.start for label in labels[1:]), length]
    marks = [
        Mark(label.end, end, label.role)
        for label, end in zip(labels, ends, strict=False)
        if label.role
    ]
    if role and not labels:
        marks.append(Mark(0, length, role))
    # Pages call a whole reference "title" or "journal" too.
    marks += [m for m in line.marks if m.role in _FIELD_ROLES and m.end - m.start < length]
    whole = Passage(line.text, line.spans, marks)
    return whole.without([*_clutter(line, keywords), *(label[:2] for label in labels)]).stripped()


def _are_one_name_a_line(parts: list[Passage]) -> bool:
    return len(parts) > 1 and all(part.text.count(" ") < _MAX_NAME_WORDS for part in parts)


def _is_prose(line: Line) -> bool:
    return len(line.text) > _SHORTEST_PROSE and line.share("link") < 0.4


def _abstract_in(asides: list[Line], keywords: Keywords) -> str:
    """Only what the page calls an abstract: other running text is commentary."""
    texts, is_announced = [], False
    for line in asides:
        label = LABEL.match(line.text)
        if label and "abstract" in label_keys(label[1], keywords):
            texts.append(line.text[label.end() :])
        elif _is_prose(line) and (line.role() == "abstract" or (is_announced and line.box.folded)):
            texts.append(line.text)
        is_announced = is_announced or "abstract" in line.text[-60:].lower()
    return " ".join(texts).strip()


def _links(line: Line, resolve: Resolver) -> Iterator[Link]:
    for start, end, href, label in line.anchors:
        if href.lstrip().lower().startswith(_LINK_SCHEMES) or not (url := resolve(href)):
            continue
        text = line.text[start:end]
        if len(text) < 12 and (introduction := _INTRODUCTION.search(line.text[:start][-50:])):
            text = f"{introduction[1]} {text}"
        yield Link(url, text if any(map(str.isalnum, text)) else label)


def _role_of(keys: frozenset[str]) -> str:
    return next((role for key, role in _LABEL_ROLES.items() if key in keys), "")


def _outer_label(lines: Sequence[Line], number: int, keywords: Keywords) -> str:
    """The role that the head of the line's column gives it, or else a label in the line before."""
    cell: Box | None = lines[number].box
    cell = cell.parent if cell and cell.tag == "p" else cell
    row = cell and cell.parent
    if cell and row and row.tag == "tr" and row.parent and (table := row.parent.parent):
        head = next(iter(table.children[0].children), row)
        if len(head.children) == len(row.children) and cell.end - cell.first == 1:
            roles = [_role_of(label_keys(lines[c.first].text, keywords)) for c in head.children]
            if {"title", "authors"} <= set(roles):
                return roles[row.children.index(cell)]
    before = lines[number - 1]
    is_cell = before.box.tag in ("td", "th", "dt") or "label" in before.box.names
    role = _role_of(label_keys(before.text, keywords)) if is_cell and not before.anchors else ""
    # "Journal" before a title is the entry's type.
    return role if role != "venue" else ""


def _labels(text: str, keywords: Keywords) -> Iterator[Mark]:
    """The labels of a line such as "Journal: Acta Year: 2020", each with the role it gives."""
    numbering = NUMBERING.match(text)
    first = LABEL.match(text, numbering.end() if numbering else 0)
    if not first or not (first_keys := label_keys(first[1], keywords)):
        return
    yield Mark(*first.span(), _role_of(first_keys))
    for found in _INNER_LABEL.finditer(text, first.end()):
        keys = label_keys(found[1], keywords)
        if role := _role_of(keys):
            yield Mark(*found.span(), role)
        elif keys and "title_label" not in first_keys:
            # The parser needs to see "Volume:" and "Pages:".
            yield Mark(found.start(), found.start(), "")


def _clutter(line: Line, keywords: Keywords) -> Iterator[Range]:
    text = line.text
    if numbering := NUMBERING.match(text):
        yield 0, numbering.end()
    for role in _BRACKETED_WORDS.finditer(text):
        # Research databases put "(Author)" behind each name.
        if label_keys(role[1], keywords) == {"authors_label"}:
            yield role.span()
    yield from (size.span() for size in (_FILE_SIZE.finditer(text) if "B" in text else ()))
    buttons = [(start, end) for start, end, _, _ in line.anchors if start < end]
    buttons += [found.span() for found in _BRACKETED.finditer(text)]
    buttons = [(start, end) for start, end in buttons if _is_clutter(text, start, end, keywords)]
    buttons += [
        (start, end)
        for start, end, role in line.marks
        if role in ("noise", "abstract", "bibtex")
        and end - start < len(text) - 2
        and not any(map(str.isdigit, text[start:end][:12]))
    ]
    end = len(text)
    for start, stop in sorted(buttons, reverse=True):
        if not text[stop:end].strip(_AFTER_BUTTON + _BEFORE_BUTTON + "."):
            end = min(end, len(text[:start].rstrip(_BEFORE_BUTTON)))
        else:
            yield _with_brackets(text, start, stop)
    for _ in range(_MAX_BUTTON_WORDS_AT_END):
        last = _LAST_WORDS.search(text, max(end - 45, 0), end)
        if not last or keywords.links.read(last[0]).unknown or not is_button(last[0], keywords):
            break
        end = len(text[: last.start()].rstrip(_BEFORE_BUTTON))
    yield end, len(text)


def _is_clutter(text: str, start: int, end: int, keywords: Keywords) -> bool:
    """A link on "Data" or "Review" within a sentence is no button."""
    is_set_apart = not text[:start].rstrip()[-1:].isalpha() or not text[end:].lstrip()[:1].isalpha()
    return is_set_apart and is_button(text[start:end], keywords)


def _with_brackets(text: str, start: int, end: int) -> Range:
    before, after = text[:start].rstrip(), text[end:].lstrip()
    if before.endswith(("[", "(")) and after.startswith(("]", ")")):
        start, end = len(before) - 1, len(text) - len(after) + 1
    return len(text[:start].rstrip()), end
