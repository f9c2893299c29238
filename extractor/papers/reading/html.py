"""Articles that are web pages."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from extractor.pages import PageError, parse_html
from extractor.papers.cue_phrases import squeezed
from extractor.papers.failure import UnreadableDocumentError
from extractor.papers.layout import Document, Font
from extractor.papers.paper import Status
from extractor.papers.reading.meta_tags import read_meta_tags
from extractor.papers.reading.typesetting import Paragraph, Run, typeset

_BASE = Font("html", 10.0)
_SKIPPED = {
    *("script", "style", "noscript", "template", "head", "iframe"),
    *("nav", "button", "select", "svg"),
}
_BLOCKS = {
    *("p", "div", "blockquote", "pre", "address", "center", "hr"),
    *("ul", "ol", "li", "dt", "dd", "tr", "td", "th", "caption"),
    *("section", "article", "header", "footer", "aside", "figure", "figcaption"),
}
_HEADING_SIZES = {"h1": 20.0, "h2": 16.0, "h3": 13.5, "h4": 12.0, "h5": 11.0, "h6": 10.0}
_FONT_SIZES = (6.5, 8.0, 10.0, 11.5, 15.0, 20.0, 30.0)
_CSS_SIZE = re.compile(r"font-size: ?(\d{1,3}(?:\.\d+)?)(pt|px)")
_SPACE = re.compile(r"\s+")


class _Look(NamedTuple):
    font: Font
    raised: bool = False


def read_html(data: bytes) -> Document:
    try:
        tree = parse_html(data, "").tree
    except PageError as error:
        raise UnreadableDocumentError(Status.TOO_LARGE, str(error)) from error
    declared = read_meta_tags(tree)
    paragraphs = _paragraphs(_main_element(tree))
    # What comes before the title is the site's, not the article's.
    title = squeezed(declared.title)
    start = next((i for i, p in enumerate(paragraphs) if title and squeezed(p.text) == title), 0)
    pages = typeset(paragraphs[start:])
    hint = tree.css_first("title")
    return Document(
        pages=pages,
        page_count=len(pages),
        declared=declared,
        title_hint=hint.text() if hint else "",
    )


def _main_element(tree: LexborHTMLParser) -> LexborNode | None:
    whole = len(tree.body.text()) if tree.body else 0
    parts = (
        node
        for node in tree.css("article, main")[:20]
        if node.css_first("h1") and len(node.text()) > whole / 2
    )
    return next(parts, tree.body)


def _paragraphs(root: LexborNode | None) -> list[Paragraph]:
    paragraphs = [Paragraph()]
    # Not recursive, since unclosed tags nest thousands deep. None ends a paragraph.
    pending: list[tuple[LexborNode | str | None, _Look]] = [(root, _Look(_BASE))]
    label = ""
    while pending:
        node, look = pending.pop()
        if node is None:
            paragraphs.append(Paragraph())
        elif isinstance(node, str):
            label = node
        elif node.tag == "-text":
            text = _SPACE.sub(" ", node.text_content or "")
            if label and text.strip():
                text, label = text if re.match(r"\W*\d+\W", text + " ") else label + text, ""
            paragraphs[-1].runs.append(Run(text, *look))
        elif node.tag == "br":
            paragraphs[-1].runs.append(Run("\n", *look))
        elif node.tag not in _SKIPPED and not (node.tag or "-").startswith("-"):
            pending += reversed(_content(node, _look_inside(node, look)))
    return [paragraph for paragraph in paragraphs if paragraph.text.strip()]


def _content(node: LexborNode, look: _Look) -> list[tuple[LexborNode | str | None, _Look]]:
    """The element's children, with the list numbers and paragraph ends that a browser would add."""
    content: list[LexborNode | str | None] = []
    number = 0
    for child in node.iter(include_text=True):
        if node.tag == "ol" and child.tag == "li":
            number += 1
            content.append(f"{number}. ")
        content.append(child)
    if node.tag in _BLOCKS or node.tag in _HEADING_SIZES:
        content = [None, *content, None]
    return [(item, look) for item in content]


def _look_inside(node: LexborNode, look: _Look) -> _Look:
    font, tag = look.font, node.tag
    style = node.attributes.get("style") or ""
    if tag in _HEADING_SIZES:
        font = font._replace(size=_HEADING_SIZES[tag], bold=True)
    elif tag == "font" and re.fullmatch(r"[+-]?\d", size := node.attributes.get("size") or ""):
        step = int(size) + 3 * (size[0] in "+-")
        font = font._replace(size=_FONT_SIZES[min(max(step, 1), 7) - 1])
    if found := _CSS_SIZE.search(style):
        font = font._replace(
            size=max(round(float(found[1]) / (1.2 if found[2] == "pt" else 1.6), 1), 1.0)
        )
    bold = font.bold or tag in ("b", "strong") or "bold" in style
    italic = font.italic or tag in ("i", "em", "cite") or "italic" in style
    return _Look(font._replace(bold=bold, italic=italic), look.raised or tag == "sup")
