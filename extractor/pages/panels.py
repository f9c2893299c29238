"""Tabs and accordions: the link that opens a panel is that panel's heading."""

from collections import Counter

from extractor.pages.dom.lines import Box
from extractor.pages.keywords import Keywords
from extractor.pages.parts import Part
from extractor.pages.sections import BOLD_LEVEL, Heading, Topic, topic_of

_LONGEST_LABEL = 60


def panel_headings(parts: list[Part], keywords: Keywords) -> dict[int, Heading]:
    """By the index of the panel's first line."""
    labels = _labels(parts, keywords)
    headings = {}
    for part in parts if labels else ():
        box: Box | None = part.line.box
        while box and box.first == part.index:
            if label := labels.get(box.names.rpartition(" ")[2]):
                topic = topic_of(label, keywords)
                headings[box.first] = Heading(label, topic, BOLD_LEVEL, box.end, box.first)
            box = box.parent
    return headings


def _labels(parts: list[Part], keywords: Keywords) -> dict[str, str]:
    """By the `id` that they point to. A "Talk" beside each entry is no heading."""
    labels = {
        href[1:]: part.line.text[start:end]
        for part in parts
        for start, end, href, _ in part.line.anchors
        if href.startswith("#") and href[1:] and end - start < _LONGEST_LABEL
    }
    uses = Counter(labels.values())
    return {
        target: label
        for target, label in labels.items()
        if uses[label] == 1
        and topic_of(label, keywords) not in (Topic.UNKNOWN, Topic.YEAR)
        and not keywords.headings.read(label).unknown
    }
