"""A page's lines with the entries found among them, taken or not."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from citation_styles import Span
from extractor.pages.dom.lines import Anchor, Box, Line
from extractor.pages.features.outline import (
    WORK_KEYS,
    Heading,
    find_headings,
    headings_above,
    page_heading,
)
from extractor.pages.features.owner import find_owner
from extractor.pages.features.table import Sheet, read_table
from extractor.pages.hit import Hit, Link
from extractor.pages.keywords import OTHER_KINDS, Keywords, load_keywords
from extractor.pages.links import Resolver
from extractor.pages.lists.cutting import Cut, cut_entries, sure_fields_of
from extractor.pages.lists.hits import build_hit
from extractor.pages.lists.network import Network, shipped_network
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions

_LIKELY = 0.5
_EXCERPT_CHARACTERS = 90


class TextLine(NamedTuple):
    """A paragraph of a document. `heading_level` counts from 1, and is 0 for other text."""

    text: str
    spans: Sequence[Span] = ()
    links: Sequence[Link] = ()
    heading_level: int = 0


class Listing:
    """`entries` refer to `lines` by number. With `are_own`, a rule vouches for the page."""

    def __init__(
        self,
        sheet: Sheet,
        options: PageOptions = DEFAULT_OPTIONS,
        resolve: Resolver = str,
        *,
        are_own: bool = False,
        network: Network | None = None,
    ) -> None:
        self.sheet = sheet
        self.lines = sheet.lines
        self.entries: list[Cut] = []
        self._options = options
        self._keywords = load_keywords(options.keyword_files)
        self._resolve = resolve
        self._network = network or shipped_network()
        self._fields: dict[int, str] = {}
        self._above: list[tuple[Heading, ...]] = []
        if table := read_table(sheet, self._keywords):
            labels = self._network.label(table)
            self.entries = cut_entries(self.lines, table, labels)
            self._fields = sure_fields_of(table, labels)
        for entry in self.entries if are_own else ():
            if entry.kind not in OTHER_KINDS:
                entry.kind, entry.own = "own", 1.0

    def hits(self) -> list[Hit]:
        hits = (self.hit(entry) for entry in self.entries if self.is_taken(entry))
        return [hit for hit in hits if hit.text]

    def is_taken(self, entry: Cut) -> bool:
        if entry.kind in OTHER_KINDS:
            return entry.exists >= _LIKELY and self._options.wants(entry.kind)
        return entry.exists * entry.own >= _LIKELY

    def entry_of(self, numbers: Collection[int]) -> Cut:
        """The entry that a person or a rule makes of some lines, of which there must be one."""
        chosen = sorted(numbers)
        cited = {n for entry in self.entries for n in entry.reference}
        asides = {n for entry in self.entries for n in entry.extent} - cited
        reference = [n for n in chosen if n not in asides] or chosen
        fields = {n: self._fields[n] for n in reference if n in self._fields}
        return Cut(reference, range(chosen[0], chosen[-1] + 1), fields)

    def hit(self, entry: Cut) -> Hit:
        hit = build_hit(self.lines, entry, self._resolve, self._keywords)
        page = self.sheet.heading
        above = [page] if "publications" in page.keys or page.keys & WORK_KEYS else []
        hit.headings = list(dict.fromkeys(h.text for h in (*above, *self.section(entry))))
        hit.own, hit.sureness = self._network.calibrated(entry.own, entry.sureness)
        hit.owner = self.sheet.owner
        hit.kind = entry.kind if entry.kind in OTHER_KINDS else ""
        return hit

    def section(self, entry: Cut) -> tuple[Heading, ...]:
        """The headings above an entry, from the outermost inwards."""
        if not self._above:
            inside = {n for e in self.entries for n in range(e.reference[0], e.reference[-1] + 1)}
            headings = find_headings(self.lines, self._keywords, inside)
            self._above = headings_above(headings, len(self.lines))
        return self._above[entry.reference[0]]

    def explain(self) -> Iterator[str]:
        for entry in self.entries:
            telling = [h for h in (self.sheet.heading, *self.section(entry)) if h.keys]
            reason = f'under "{telling[-1].text}"' if telling else "without a keyword"
            if entry.kind in OTHER_KINDS:
                reason = f"classed as {entry.kind}, {reason}"
            text = " ".join(self.lines[n].text for n in entry.reference)[:_EXCERPT_CHARACTERS]
            yield (
                f"{'taken' if self.is_taken(entry) else 'left'} ({reason}): {text} "
                f"[an entry: {entry.exists:.0%}, the site's own publication: {entry.own:.0%}]"
            )


def sheet_of(lines: list[Line], title: str, url: str, author: str, keywords: Keywords) -> Sheet:
    heading = page_heading(title, url, lines, keywords)
    return Sheet(lines, heading, find_owner(title, url, author, lines, keywords))


def hits_from_entries(entries: Iterable[TextLine], title: str = "") -> list[Hit]:
    """The hits of a publication list or CV that is no web page."""
    lines = _as_lines([entry for entry in entries if entry.text.strip()])
    sheet = sheet_of(lines, title, "", "", load_keywords(()))
    return Listing(sheet).hits()


def _as_lines(entries: list[TextLine]) -> list[Line]:
    root = Box("body")
    lines = []
    for index, (text, spans, links, level) in enumerate(entries):
        tag = f"h{level}" if level else "p"
        box = Box(tag, tag, parent=root, first=index, end=index + 1, heading=min(level, 6))
        root.children.append(box)
        anchors = []
        for url, label in links:
            start = text.find(label) if label and label in text else len(text)
            anchors.append(Anchor(start, min(start + len(label), len(text)), url, label))
        emphasis = [span for span in spans if span.kind != "break"]
        lines.append(Line(text, box, spans=emphasis, anchors=sorted(anchors)))
    root.close(len(lines))
    return lines
