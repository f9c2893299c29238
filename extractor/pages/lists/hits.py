"""From the lines of an entry to its hit: the reference itself, without buttons and abstract."""

import re
from collections.abc import Iterator
from itertools import groupby

from extractor.pages.dom.lines import Box, Line
from extractor.pages.hit import Hit, Link, Mark
from extractor.pages.keywords import Keywords
from extractor.pages.links import Resolver, is_button
from extractor.pages.parts import LABEL, NUMBERING, Kind, Part, author_roles
from extractor.pages.passage import Passage, Range
from extractor.pages.signs import Sign

_FIELD_ROLES = frozenset({"title", "authors", "venue"})
_BADGE_KEYS = frozenset({"publications", "article", "conference", "chapter", "book"})
_LABEL_ROLES = {"title_label": "title", "authors_label": "authors", "venue_label": "venue"}
_INNER_LABEL = re.compile(r"(?<!\w)([^\W\d_]{3,14}) ?[:：] ?")
# As in "Slides: PDF".
_INTRODUCTION = re.compile(r"(?:^|[.;|] )([^.;|:]{3,48}): $")
_PAGES = re.compile(r"\d\)?: ?[a-z]{0,2}\d")
_FILE_SIZE = re.compile(r" ?[(\[][\w ,.:;-]{0,20}?\d ?[kKM]i?B(?:yte)?[\w ,]{0,20}[)\]]")
_BRACKETED = re.compile(r"\[[^\[\]]{2,40}\]")
_BEFORE_BUTTON = " [(|/·•→»<,;–—-"
_AFTER_BUTTON = " ])|/·•>,;"
_LAST_WORDS = re.compile(r"(?<=[.|)\]] )[^.|()\[\]]{3,40}$|(?<= )Abstract$")
_MAX_BUTTON_WORDS_AT_END = 4
_LINK_SCHEMES = ("javascript:", "mailto:", "tel:", "data:", "#")


def build_hit(parts: list[Part], resolve: Resolver, keywords: Keywords) -> Hit:
    passage = Passage("")
    follows_title = False
    reference = reference_parts(parts)
    shown = [part for part in reference if not _is_badge(part, keywords)] or reference
    people = _one_name_a_line(shown)
    kicker = _kicker(shown)
    for part in shown:
        if part in people:
            if part is people[0]:
                byline = "; ".join(person.line.text.strip(" ,;") for person in people)
                marked = Passage(byline, marks=[Mark(0, len(byline), "authors")])
                passage = passage.then(marked, on_new_line=True)
            continue
        passage = passage.then(
            _passage_of(part, follows_title or part is kicker, keywords), on_new_line=True
        )
        is_stressed = "b" in part.lead and not part.line.box.heading and not part.dated
        follows_title = follows_title or (
            part.title is Sign.SURE and is_stressed and part.words > 5
        )
    links = list(dict.fromkeys(_links(parts, resolve)))
    return Hit(text=passage.text, spans=list(passage.spans), marks=list(passage.marks), links=links)


def reference_parts(parts: list[Part]) -> list[Part]:
    """The lines of the reference. Those that unfold on a click only add to it."""
    texts = [part for part in parts if part.kind in (Kind.TEXT, Kind.YEAR)]
    if len(texts) < 2:
        return texts
    shown = [part for part in texts if part.line.box.folded is texts[0].line.box.folded]
    hides_names = max((part.names for part in shown), default=Sign.NONE) < Sign.SURE and any(
        part.names is Sign.SURE and not part.title for part in texts
    )
    shown = shown if any(part.dated for part in shown) and not hides_names else texts
    # A line that ends in a colon introduces the entry, unless it names the authors.
    is_lead_in = len(shown) > 1 and shown[0].line.text.endswith(":") and not shown[0].names
    return shown[1:] if is_lead_in and shown[1].names and shown[1].title else shown


def abstract_of(parts: list[Part]) -> str:
    """Only what the page calls an abstract: other running text is commentary."""
    lines, is_announced = [], False
    for part in parts:
        text = part.line.text
        if part.kind is Kind.PROSE:
            if "abstract" in part.label and (label := LABEL.match(text)):
                lines.append(text[label.end() :])
            elif part.line.role() == "abstract" or (is_announced and part.line.box.folded):
                lines.append(text)
        is_announced = is_announced or "abstract" in text[-60:].lower()
    return " ".join(lines)


def _kicker(reference: list[Part]) -> Part | None:
    """A small heading above the large one, which is the title."""
    levels = [part.line.box.heading for part in reference[:2]]
    is_kicker = len(levels) == 2 and levels[0] > levels[1] > 0 and reference[1].title
    return reference[0] if is_kicker and reference[1].names is not Sign.SURE else None


def _one_name_a_line(reference: list[Part]) -> list[Part]:
    """The authors, if they have a list or a cell to themselves, with a line for each."""
    if len(reference) < 3:
        return []
    for box, group in groupby(reference, _list_or_cell):
        people = list(group)
        if (
            box
            and 1 < len(people) == box.end - box.first < len(reference)
            and 2 * sum(bool(part.names) for part in people) > len(people)
            and all(2 <= part.words <= 4 and not (part.venue or part.numbered) for part in people)
        ):
            return people
    return []


def _list_or_cell(part: Part) -> Box | None:
    box = part.line.box
    return box.parent if box.tag == "li" and box.end - box.first == 1 else box


def _is_badge(part: Part, keywords: Keywords) -> bool:
    """A line such as "Book chapter", which is neither title nor venue."""
    if part.words > 2 or part.dated or part.line.box.heading or part.line.role() == "title":
        return False
    keys, unknown = keywords.headings.read(part.line.text)
    return not unknown and bool(keys & _BADGE_KEYS) and keys <= _BADGE_KEYS | {"works"}


def _links(parts: list[Part], resolve: Resolver) -> Iterator[Link]:
    for part in parts:
        line = part.line
        if part.kind in (Kind.PROSE, Kind.NOTE, Kind.BOILERPLATE) and line.share("link") < 0.5:
            continue
        for start, end, href, label in line.anchors:
            if href.lstrip().lower().startswith(_LINK_SCHEMES) or not (url := resolve(href)):
                continue
            text = line.text[start:end]
            if len(text) < 12 and (introduction := _INTRODUCTION.search(line.text[:start][-50:])):
                text = f"{introduction[1]} {text}"
            yield Link(url, text if any(map(str.isalnum, text)) else label)


def _passage_of(part: Part, is_no_title: bool, keywords: Keywords) -> Passage:
    line = part.line
    labels = list(_labels(part, keywords))
    whole = Passage(line.text, line.spans, list(_marks(part, labels, is_no_title)))
    return whole.without([*_clutter(line, keywords), *(label[:2] for label in labels)]).stripped()


def _marks(part: Part, labels: list[Mark], is_no_title: bool) -> Iterator[Mark]:
    line = part.line
    length = len(line.text)
    ends = [*(label.start for label in labels[1:]), length]
    for label, end in zip(labels, ends, strict=False):
        if label.role:
            yield Mark(label.end, end, label.role)
    if not labels:
        yield from (Mark(0, length, _LABEL_ROLES[key]) for key in part.label & _LABEL_ROLES.keys())
    is_whole_reference = part.names is Sign.SURE and part.title and part.dated
    for mark in line.marks:
        if mark.role in _FIELD_ROLES and not (
            is_whole_reference and mark.end - mark.start == length
        ):
            yield mark
    is_one_name = part.names is Sign.SURE and part.words == len(part.people) == 2
    if is_one_name and not (line.marks or part.label or part.title or part.venue):
        # The page's other entries have shown that it is one.
        yield Mark(0, length, "authors")
    is_title = part.title is Sign.SURE or (part.title and not _PAGES.search(line.text))
    if line.box.heading and is_title and part.names is not Sign.SURE and not is_no_title:
        yield Mark(0, length, "title")


def _labels(part: Part, keywords: Keywords) -> Iterator[Mark]:
    """The labels of a line such as "Journal: Acta Year: 2020", each with the role it gives."""
    text = part.line.text
    numbering = NUMBERING.match(text)
    first = LABEL.match(text, numbering.end() if numbering else 0)
    if not part.label or not first:
        return
    for found in (first, *_INNER_LABEL.finditer(text, first.end())):
        keys, unknown = keywords.labels.read(found[1])
        role = next((_LABEL_ROLES[key] for key in _LABEL_ROLES if key in keys), "")
        if keys and not unknown and (role or found is first or "title_label" not in part.label):
            # The parser needs to see "Volume:" and "Pages:".
            start = found.start() if role or found is first else found.end()
            yield Mark(
                found.start(), found.end() if start == found.start() else found.start(), role
            )


def _clutter(line: Line, keywords: Keywords) -> Iterator[Range]:
    text = line.text
    if numbering := NUMBERING.match(text):
        yield 0, numbering.end()
    yield from author_roles(text, keywords)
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
