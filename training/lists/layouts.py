"""The ways in which pages set a list, drawn at random."""

from collections.abc import Sequence
from random import Random

# Before the list, an item and its first line; between lines; after an item and the list.
_FRAMES = [
    *[("<ul>", "<li>", "", "<br>", "</li>", "</ul>")] * 4,
    *[("", "<p>", "", "<br>", "</p>", "")] * 3,
    ("<ol>", "<li><p>", "", "<br>", "</p></li>", "</ol>"),
    ("<ol>", "<li>", "<div>", "</div><div>", "</div></li>", "</ol>"),
    ("<p>", "", "", "<br>", "<br>", "</p>"),
    ("", "", "", "<br>", "<br><br>", ""),
    ("<div>", "", "<p>", "</p><p>", "</p>", "</div>"),
    ("", "", "<p>", "</p><p>", "</p><hr>", ""),
    ("<div>", "", "<div>", "</div><div>", "</div><div><br></div>", "</div>"),
    ("<dl>", "", "<dt>", "<dd>", "", "</dl>"),
    *[("<table>", "<tr>", "<td>", "<td>", "</tr>", "</table>")] * 2,
    ("", "<table>", "<tr><td>", "<td>", "</table>", ""),
    ("<table>", "<tr><td><img src=a.png>", "<td>", "<br>", "</tr>", "</table>"),
    ("<table>", "<tr>", "<td>", "<tr><td>", "", "</table>"),
    ("", "<table><tr>", "<td>", "<tr><td>", "</table>", ""),
    ("<div>", "<div class=c>", "<div class=a>", "</div><div class=b>", "</div></div>", "</div>"),
    ("<div>", "<div class=pub><div>", "<p>", "</p><p>", "</p></div></div>", "</div>"),
    ("<div>", "<a class=c href=/w>", "<div>", "</div><div>", "</div></a>", "</div>"),
    ("", "<article>", "<p>", "</p><p>", "</p></article>", ""),
    ("<pre>", "", "", "\n    ", "\n\n", "</pre>"),
    ("<blockquote>", "<font size=2>", "", "<br>", "<p>", "</blockquote>"),
]
# The same for lists that set the first line of an item apart from the others.
_HEADED_FRAMES = [
    ("", "<h3>", "</h3><p>", "</p><p>", "</p>", ""),
    ("", "<h4>", "</h4><p>", "<br>", "</p>", ""),
    ("", "<h3>", "</h3><h4>", "</h4><h5>", "</h5>", ""),
    ("", "<h4>", "</h4><h3>", "</h3><p>", "</p>", ""),
    ("<div>", "<div class=c><h3>", "</h3><p>", "</p><p>", "</p></div>", "</div>"),
    ("<div>", "<div class=c><div>", "</div><h4>", "</h4><p>", "</p></div>", "</div>"),
    ("", "<article><h2>", "</h2><p>", "</p><p>", "</p></article>", ""),
    ("<ul>", "<li><h5>", "</h5><h3>", "</h3><p>", "</p></li>", "</ul>"),
    ("<ul>", "<li><h5>", "</h5><div>", "</div><div>", "</div></li>", "</ul>"),
    ("<ul>", "<li>", "<ul><li>", "<li>", "</ul></li>", "</ul>"),
    ("", "<p>", "</p><ul><li>", "<li>", "</ul>", ""),
    ("", "<details><summary>", "</summary><p>", "</p><p>", "</p></details>", ""),
    ("<table>", "<tr><td>", "<td>", "<br>", "</tr>", "</table>"),
]
_HEADINGS = [
    *["<h2>{}</h2>"] * 4,
    "<h3>{}</h3>",
    "<p><b>{}</b></p>",
    "<p><b>{}:</b></p>",
    "<p>{}</p>",
]


class Layout:
    """One list's habit."""

    def __init__(self, random: Random, *, has_lines: bool) -> None:
        self._is_headed = has_lines and random.random() < 0.35
        self._frame = random.choice(_HEADED_FRAMES if self._is_headed else _FRAMES)

    def render(self, items: list[list[str]], heads: Sequence[str] = ()) -> str:
        """Each item is a list of lines. A table gets `heads` for its columns."""
        before, opening, inner, between, closing, after = self._frame
        if heads and before and between == "<td>":
            before += "<tr><th>" + "<th>".join(heads)
        if self._is_headed:
            parts = (f"{opening}{item[0]}{inner}{between.join(item[1:])}" for item in items)
        else:
            parts = (f"{opening}{inner}{between.join(item)}" for item in items)
        return before + "".join(part + closing for part in parts) + after


def heading_template(random: Random) -> str:
    return random.choice(_HEADINGS)
