"""From the tree of a page to its lines."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from citation_styles import Span
from extractor.pages.dom.lines import Anchor, Box, Line
from extractor.pages.dom.markup import (
    BLOCK_TAGS,
    HEADING_LEVELS,
    UNSEEN_TAGS,
    Look,
    look_of,
    shape_of,
)
from extractor.pages.dom.run_ons import split_run_on
from extractor.pages.hit import Mark

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff]")
_PICTOGRAPHS = re.compile("^[\\s\U0001f300-\U0001faff\ufe0f]+")
_FOOTNOTE_MARK = re.compile(r"[\s*∗†‡§¶#+✉,=^]*")
_LETTERS = re.compile(r"[a-f](?:, ?[a-f*])*")
_SEAM = re.compile(r" \S*[^\WA-Z\d]{2}\??\0[A-ZÀ-Þ]")
_PREFORMATTED = frozenset({"pre", "textarea"})
_SPECIAL_TAGS = frozenset({"br", "hr", "img", "span", "sup"})
_CARD_TAGS = frozenset({"li", "article", "blockquote"})
_WIDE_GAP = 2
# A role names a field; on more lines than this it names a whole entry or list.
_MAX_ROLE_LINES = {"title": 3, "authors": 5, "abstract": 5}


@dataclass(slots=True)
class _Open:
    """Emphasis, a link or a role that has begun at `start` of the current line."""

    kind: str
    start: int
    first_line: int
    href: str = ""
    label: str = ""


def read_lines(
    roots: Iterable[LexborNode],
    styles: dict[str, str],
    skipped: Collection[int] = (),
    selected: Collection[int] = (),
) -> tuple[list[Line], list[range]]:
    """The lines, and their numbers within each `selected` node.

    `styles` are the page's rules by class. `skipped` and `selected` hold the `mem_id`s of nodes.
    """
    reader = _Reader(styles, skipped, selected)
    for root in roots:
        reader.read(root)
    reader.box.close(len(reader.lines))
    return reader.lines, [range(box.first, box.end) for box in reader.chosen if box.end > box.first]


class _Reader:
    def __init__(
        self, styles: dict[str, str], skipped: Collection[int], selected: Collection[int]
    ) -> None:
        self.lines: list[Line] = []
        self.box = Box("html")
        self.chosen: list[Box] = []
        self._styles = styles
        self._skipped = skipped
        self._selected = selected
        self._line = Line("", self.box)
        self._parts: list[str] = []
        self._length = 0
        self._space = False
        self._seam = False
        self._preformatted = 0
        # By kind, so that thousands of unclosed tags cost no more per line than one.
        self._open: dict[str, _Open] = {}

    def read(self, root: LexborNode) -> None:
        """Walk without recursion, as old pages nest thousands of unclosed tags."""
        stack: list[tuple[LexborNode, str | None, tuple[bool, list[str]]]] = []
        node: LexborNode | None = root
        while True:
            if node is None:
                node, tag, (is_block, opened) = stack.pop()
                if tag == "q":
                    self._add_text("”")
                if is_block or opened:
                    self._leave(is_block, opened)
            elif (tag := node.tag) == "-text":
                text = node.text_content or ""
                if text.isspace() and not self._preformatted:
                    self._space = True
                else:
                    self._add_text(text)
            elif tag and tag[0] != "-" and (entered := self._enter(node, tag)):
                stack.append((node, tag, entered))
                node = node.first_child
                continue
            if not stack:
                self._end_line()
                return
            node = node.next

    def _enter(self, node: LexborNode, tag: str) -> tuple[bool, list[str]] | None:
        """None if the element's content is not to be read."""
        if tag in UNSEEN_TAGS or (self._skipped and node.mem_id in self._skipped):
            return None
        attributes = node.attributes
        if tag in _SPECIAL_TAGS and self._read_whole(node, tag, attributes):
            return None
        classes = attributes.get("class") or ""
        # Around a whole reference, `cite` stresses nothing.
        is_cited_title = tag == "cite" and next(node.iter(), None) is None
        look = self._look("em" if is_cited_title else tag, classes, attributes)
        if look.icon:
            self._label_link(node.text())
            return None
        folded = look.folded or "hidden" in attributes
        is_block = look.block or (folded and tag == "span")
        is_block = is_block or ((tag == "a" or "-" in tag) and _wraps_blocks(node))
        is_selected = bool(self._selected) and node.mem_id in self._selected
        if is_block := is_block or is_selected:
            self._open_box(tag, classes, attributes.get("id") or "", look, folded)
            self.chosen += [self.box] * is_selected
        elif classes and tag == "i":
            self._label_link(classes)
        elif tag == "q":
            self._add_text("“")
        elif classes and tag == "span" and self._length and _begins_a_field(node, classes):
            self._end_line()
        return is_block, self._open_inline(tag, look, attributes)

    def _look(self, tag: str, classes: str, attributes: dict[str, str | None]) -> Look:
        if not attributes or (len(attributes) == 1 and "href" in attributes):
            return look_of(tag, "", "")
        style = attributes.get("style") or ""
        if classes and self._styles:
            style += "".join(self._styles.get(name, "") for name in classes.split())
        if other_name := attributes.get("itemprop") or attributes.get("role"):
            classes = f"{classes} {other_name}"
        return look_of(tag, classes, style)

    def _read_whole(self, node: LexborNode, tag: str, attributes: dict[str, str | None]) -> bool:
        if tag == "br":
            self._break_line()
        elif tag == "hr":
            self._end_line()
            self._line.gap += _WIDE_GAP
        elif tag == "img":
            source = (attributes.get("src") or "")[-40:].rpartition("/")[2]
            self._label_link(attributes.get("alt") or attributes.get("title") or source)
        elif tag == "span" and attributes.get("class") == "more-authors":
            # "3 more authors" would be read as a name.
            self._add_text(" others")
        elif tag == "span" and attributes.get("class") == "Z3988":
            self._line.declarations.append(attributes.get("title") or "")
            return False
        else:
            return tag == "sup" and self._is_footnote_mark(node.text())
        return True

    def _is_footnote_mark(self, text: str) -> bool:
        """A raised letter behind a word, unlike one in a formula, points to an affiliation."""
        word_end = self._parts[-1][-3:] if self._parts else ""
        follows_word = len(word_end) == 3 and word_end.isalpha() and word_end.islower()
        return bool(_FOOTNOTE_MARK.fullmatch(text) or (follows_word and _LETTERS.fullmatch(text)))

    def _open_box(self, tag: str, classes: str, identifier: str, look: Look, folded: bool) -> None:
        self._end_line()
        parent = self.box
        names = f"{classes} {identifier}"
        box = Box(tag, shape_of(tag, classes), names, parent, parent.depth + 1, len(self.lines))
        box.heading = HEADING_LEVELS.get(tag, parent.heading)
        box.chrome = parent.chrome or (look.chrome and not _is_in_card(parent))
        box.folded = parent.folded
        if folded or tag == "details":
            box.folded = box
        elif tag == "summary" and parent.parent:
            box.folded = parent.parent.folded
        self._preformatted += tag in _PREFORMATTED
        self.box = box

    def _open_inline(self, tag: str, look: Look, attributes: dict[str, str | None]) -> list[str]:
        href = _target_of(tag, attributes) if tag in ("a", "button") else None
        if not (href or look.italic or look.bold or look.role or tag == "button"):
            return []
        if (outer := self._open.get(look.role)) and outer.first_line < len(self.lines):
            del self._open[look.role]
            # In a column of badges, the one line before is a badge too.
            if look.role != "noise" or outer.first_line < len(self.lines) - 1:
                self._forget(outer)
        opened = []
        for kind in (look.italic and "italic", look.bold and "bold", href and "link", look.role):
            if kind and kind not in self._open:
                opened.append(kind)
                self._open[kind] = _Open(kind, self._length, len(self.lines))
        if href and "link" in opened:
            self._open["link"].href = href
            self._open["link"].label = attributes.get("title") or attributes.get("aria-label") or ""
        self._seam = self._seam or bool(look.role) or tag == "button"
        return opened

    def _label_link(self, label: str) -> None:
        if link := self._open.get("link"):
            link.label = f"{link.label} {label}".strip()

    def _leave(self, is_block: bool, opened: list[str]) -> None:
        for kind in opened:
            if not (item := self._open.pop(kind, None)):
                continue
            self._note(item, closing=True)
            if item.kind not in ("italic", "bold", "link"):
                self._seam = True
                lines = len(self.lines) - item.first_line + bool(self._length)
                if lines > _MAX_ROLE_LINES.get(item.kind, 1):
                    self._forget(item)
        if is_block and (parent := self.box.parent):
            self._end_line()
            box, self.box = self.box, parent
            box.close(len(self.lines))
            self._preformatted -= box.tag in _PREFORMATTED
            if box.end > box.first:
                parent.children.append(box)
            elif box.tag == "p":
                self._line.gap += 1

    def _forget(self, role: _Open) -> None:
        for line in (*self.lines[role.first_line :], self._line):
            line.marks = [mark for mark in line.marks if mark.role != role.kind]

    def _add_text(self, text: str) -> None:
        if self._preformatted and "\n" in text:
            *whole_lines, text = text.split("\n")
            for line in whole_lines:
                self._add_text(line)
                self._break_line()
        if not text.isascii():
            text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
            text = text if self._length else _PICTOGRAPHS.sub("", text)
        words = " ".join(text.split())
        if not words:
            self._space = self._space or bool(text)
            return
        if self._length and (self._space or text[0].isspace() or self._runs_together(words)):
            words = " " + words
        self._parts.append(words)
        self._length += len(words)
        self._space, self._seam = text[-1].isspace(), False

    def _runs_together(self, words: str) -> bool:
        """Fields that only the style sheet keeps apart."""
        return self._seam and words[0].isalnum() and self._parts[-1][-1] not in "([“„«\"'‘-/"

    def _note(self, item: _Open, *, closing: bool) -> None:
        start, end, line = item.start, self._length, self._line
        if item.kind == "link":
            # An icon's link has no text, but a link that merely ends on this line is no link.
            if end > start or (closing and item.first_line == len(self.lines)):
                line.anchors.append(Anchor(start, end, item.href, item.label))
            # A link around a whole card stresses nothing.
            if end > start and closing and item.first_line == len(self.lines):
                line.spans.append(Span(start, end, "link"))
        elif end > start and item.kind in ("italic", "bold"):
            line.spans.append(Span(start, end, "italic" if item.kind == "italic" else "bold"))
        elif end > start:
            line.marks.append(Mark(start, end, item.kind))

    def _break_line(self) -> None:
        self._end_line()
        self._line.gap += 1

    def _end_line(self) -> None:
        line = self._line
        if not (self._length or line.anchors or line.declarations):
            return
        for item in reversed(self._open.values()):
            self._note(item, closing=False)
            item.start = 0
        line.text, line.box = "".join(self._parts), self.box
        _trim_ranges(line)
        self.lines += split_run_on(line)
        self._line, self._parts, self._length = Line("", self.box), [], 0


def _target_of(tag: str, attributes: dict[str, str | None]) -> str | None:
    """A tab that is a button leads to its panel as a link would."""
    if tag == "a":
        return attributes.get("href")
    panel = attributes.get("role") == "tab" and attributes.get("aria-controls")
    return f"#{panel}" if panel else None


def _wraps_blocks(node: LexborNode) -> bool:
    """A link or a custom element may be a whole card."""
    last = node.last_child
    if last is not None and last.tag == "-text":
        last = last.prev
    return last is not None and last.tag in BLOCK_TAGS


def _begins_a_field(span: LexborNode, classes: str) -> bool:
    """Phrases in spans of different classes, without even a space between, are set as lines."""
    before = span.prev
    if before is None or before.tag != "span" or before.attributes.get("class") in (None, classes):
        return False
    earlier, text = before.last_child, span.first_child
    if earlier is None or text is None:
        return False
    return bool(
        _SEAM.search(f"{(earlier.text_content or '')[-40:]}\0{(text.text_content or '')[:3]}")
    )


def _is_in_card(box: Box) -> bool:
    """An entry may have a footer or a menu of its own."""
    return any(around and around.tag in _CARD_TAGS for around in (box, box.parent))


def _trim_ranges(line: Line) -> None:
    """Start ranges behind the space before them, and join emphasis that an editor cut up."""
    if not (line.anchors or line.marks or line.spans):
        return
    text = line.text
    if (
        not line.marks
        and len(line.spans) == len(line.anchors) == 1
        and line.spans[0].start == line.anchors[0].start == 0
    ):
        # Such is every item of a menu.
        return
    line.anchors = [
        anchor._replace(start=anchor.start + 1)
        if anchor.start < anchor.end and text[anchor.start] == " "
        else anchor
        for anchor in line.anchors
    ]
    line.marks = [Mark(start + (text[start] == " "), end, role) for start, end, role in line.marks]
    spans: list[Span] = []
    latest: dict[str, int] = {}
    for start, end, kind in sorted(line.spans):
        index = latest.get(kind)
        if index is not None and kind != "link" and spans[index].end == start:
            spans[index] = Span(spans[index].start, end, kind)
        else:
            latest[kind] = len(spans)
            spans.append(Span(start + (text[start] == " "), end, kind))
    line.spans = spans
