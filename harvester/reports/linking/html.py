"""Links in a copy of an HTML article.

The extractor reports text, not nodes. So anchors and references are found again by their letters
and digits, which survive any markup, white space and hyphenation between them.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from citation_styles import Record
from extractor.pages import HtmlDocument, parse_html
from extractor.papers import Anchor

_LETTER = re.compile(r"[^\W_]")
_NOT_LETTERS = re.compile(r"[\W_]+")
_NOT_RUNNING_TEXT = frozenset(
    {"script", "style", "noscript", "template", "nav", "button", "select", "svg", "iframe"}
    | {"textarea", "xmp", "title"}
)
_CONTEXT = 25


class _Mark(NamedTuple):
    """Attributes for an `a` element around the letters from `start` to `end`."""

    start: int
    end: int
    attributes: dict[str, str]


def link_html(
    data: bytes, anchors: Sequence[Anchor], references: Sequence[Record], targets: Sequence[str]
) -> tuple[bytes, int, int]:
    """The copy in UTF-8, and the numbers of anchors and of references that are links in it."""
    document = parse_html(data, "")
    text = _RunningText(document.tree)
    entries = _find_references(text.letters, references)
    inward = [
        _Mark(start, end, {"href": f"#{_entry_id(anchor.reference)}"})
        for anchor, start, end in _find_anchors(text.letters, anchors)
        if anchor.reference in entries
    ]
    outward = [
        _Mark(*entries[i], {"href": url}) for i, url in enumerate(targets) if url and i in entries
    ]
    landings = [_Mark(start, start, {"id": _entry_id(i)}) for i, (start, _) in entries.items()]
    _remove_base(document)
    text.mark([*landings, *inward, *outward])
    _declare_utf8(document.tree)
    return (document.tree.html or "").encode(), len(inward), len(outward)


def _entry_id(index: int) -> str:
    return f"harvester-reference-{index + 1}"


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text)


def _find_references(letters: str, references: Sequence[Record]) -> dict[int, tuple[int, int]]:
    """From the last one backwards, since a pop-up in the text may repeat an entry."""
    found, limit = {}, len(letters)
    for index, reference in reversed(list(enumerate(references))):
        wanted = _letters(reference.raw)
        if wanted and (start := letters.rfind(wanted, 0, limit)) >= 0:
            found[index], limit = (start, start + len(wanted)), start
    return found


def _find_anchors(letters: str, anchors: Sequence[Anchor]) -> Iterator[tuple[Anchor, int, int]]:
    position = 0
    for anchor in anchors:
        before = _letters(anchor.sentence[: anchor.offset])[-_CONTEXT:]
        own = _letters(anchor.text)
        after = _letters(anchor.sentence[anchor.offset + len(anchor.text) :])[:_CONTEXT]
        # The sentence may hold what the page does not, such as the number of a list item.
        halves = [pair for pair in ((before, ""), ("", after)) if _CONTEXT in map(len, pair)]
        for left, right in [(before, after), *halves]:
            at = letters.find(left + own + right, max(position - len(left), 0))
            if own and at >= 0:
                position = at + len(left) + len(own)
                yield anchor, at + len(left), position
                break


class _RunningText:
    """The letters and digits of a page's text, and the way back to the nodes that hold them."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._nodes = list(_text_nodes(tree.body))
        parts = [_letters(node.text_content or "") for node, _ in self._nodes]
        self._starts = [0, *accumulate(map(len, parts))]
        self.letters = "".join(parts)

    def mark(self, marks: Sequence[_Mark]) -> None:
        by_node = defaultdict(list)
        for mark in marks:
            first = bisect_right(self._starts, mark.start) - 1
            last = bisect_right(self._starts, mark.end - 1) - 1
            for index in range(first, max(first, last) + 1):
                by_node[index].append(mark)
        for index, found in by_node.items():
            self._rewrite(index, sorted(found, key=lambda mark: mark[:2]))

    def _rewrite(self, index: int, marks: list[_Mark]) -> None:
        node, is_link = self._nodes[index]
        text = node.text_content or ""
        offsets = [letter.start() for letter in _LETTER.finditer(text)]
        done = 0
        for mark in marks:
            first, last = mark.start - self._starts[index], mark.end - 1 - self._starts[index]
            start = offsets[first] if first >= 0 else 0
            end = start if last < first else offsets[last] + 1 if last < len(offsets) else len(text)
            is_landing = "href" not in mark.attributes
            # Links cannot nest, and the page's own are kept.
            if start < done or not (is_landing or (text[start:end].strip() and not is_link)):
                continue
            element = _element(self._tree, "span" if is_landing else "a", mark.attributes)
            element.insert_child(text[start:end])
            node.insert_before(text[done:start])
            node.insert_before(element)
            done = end
        node.replace_with(text[done:])


def _text_nodes(root: LexborNode | None) -> Iterator[tuple[LexborNode, bool]]:
    """Each with whether it is inside a link. Not recursive: unclosed tags nest thousands deep."""
    pending = [(root, False)] if root else []
    while pending:
        node, is_link = pending.pop()
        if node.is_text_node:
            yield node, is_link
        elif node.is_element_node and node.tag not in _NOT_RUNNING_TEXT:
            is_link = is_link or (node.tag == "a" and "href" in node.attributes)
            pending += [(child, is_link) for child in node.iter(include_text=True)][::-1]


def _element(tree: LexborHTMLParser, tag: str, attributes: dict[str, str]) -> LexborNode:
    element = tree.create_node(tag)
    for name, value in attributes.items():
        element.attrs[name] = value
    return element


def _remove_base(document: HtmlDocument) -> None:
    """Under a `base`, a link to "#entry" would lead away from the copy."""
    if not document.base_url:
        return
    for name in ("href", "src"):
        for node in document.tree.css(f"[{name}]"):
            value = node.attrs[name]
            if value and not value.startswith("#"):
                node.attrs[name] = document.resolve(value)
    document.tree.strip_tags(["base"])


def _declare_utf8(tree: LexborHTMLParser) -> None:
    for declaration in tree.css("meta[charset], meta[http-equiv='content-type' i]"):
        declaration.decompose()
    declaration = _element(tree, "meta", {"charset": "utf-8"})
    if tree.head and tree.head.first_child:
        tree.head.first_child.insert_before(declaration)
    elif tree.head:
        tree.head.insert_child(declaration)
