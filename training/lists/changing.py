"""Real pages and lines in other markup."""

import re
from html import escape
from random import Random

from citation_styles.text.decoding import decode_text
from extractor.pages.dom.lines import Line
from training.lists.corpus import Page

_CHANGES = [
    [(r"</?(?:b|strong|i|em|u)\b[^>]*>", "")],
    [(r"<(/?)(?:li|ul|ol|p|table|tbody|tr|td|dl|dt|dd)\b", r"<\1div")],
    [(r"\s(?:class|id)=(\"[^\"]*\"|'[^']*')", "")],
    [(r"<(?:li|p)\b[^>]*>", "<br><br>"), (r"</(?:li|p)>", "")],
    [(r"<(?:li|p)\b[^>]*>", "<br>"), (r"</(?:li|p)>", "")],
    [(r"<h[2-6]\b[^>]*>", "<p><b>"), (r"</h[2-6]>", "</b></p>")],
    [(r"<(/?)li\b", r"<\1p"), (r"</?[uo]l\b[^>]*>", "")],
    [(r"</?a\b[^>]*>", "")],
    [(r"<br\s*/?>", " ")],
    [(r"<br\s*/?>", "<div></div>")],
    [(r"(</(?:a|b|strong)>[.,]?)\s(?=[A-Z(])", r"\1<br>")],
]
_SPAN_TAGS = {
    "italic": ("<i>", "</i>"),
    "bold": ("<b>", "</b>"),
    "link": ("<a href=a.pdf>", "</a>"),
}


def changed(page: Page, random: Random) -> Page:
    html = decode_text(page.body)
    for change in random.sample(_CHANGES, 2):
        for pattern, replacement in change:
            html = re.sub(pattern, replacement, html, flags=re.IGNORECASE)
    return page._replace(body=html.encode(), origin="changed")


def as_html(line: Line) -> str:
    pieces = [*map(escape, line.text), ""]
    for start, end, kind in line.spans:
        opening, closing = _SPAN_TAGS[kind]
        pieces[start], pieces[end - 1] = opening + pieces[start], pieces[end - 1] + closing
    return "".join(pieces)
