"""The labels and headings that open the parts of a header, and so end the part before."""

import re

from extractor.papers.cue_phrases import terms
from extractor.papers.layout import Line

# Ornaments from symbol fonts come out as any small letter.
_BULLET = re.compile(r"^(?:[^\w\s(\[【“\"‘„«]|[a-z](?= [A-Z]))\s*")
_FIRST_NUMBER = re.compile(r"^(?:[01I]\.?0?|§ ?1\.?|Chapter 1)\s+")


def without_bullet(text: str) -> str:
    return _BULLET.sub("", text)


def is_introduction(cell: Line) -> bool:
    return terms("introduction").are(_FIRST_NUMBER.sub("", cell.text))


def is_first_heading(cell: Line) -> bool:
    """Whether the body starts here: with "Introduction", or any section 1."""
    title = _FIRST_NUMBER.sub("", cell.text)
    if title != cell.text and title[:1].isupper() and not cell.words[0].raised:
        return cell.words[0].font.bold or len(title) < 45 or terms("introduction").start(title)
    return is_introduction(cell) and not title.islower()


def starts_other_part(cell: Line) -> bool:
    """Whether the cell is the label or heading of something that follows an abstract."""
    if is_first_heading(cell):
        return True
    text = without_bullet(cell.text)
    if not (label := terms("keywords", "after_abstract", "abstract").after_label(text)):
        return False
    punctuation, rest = label
    if text[0].islower():
        return ":" in punctuation or terms("keywords", "abstract").are(text)
    # "Subjects were paid" is a sentence, "Subjects Biology" has a label.
    is_emphasised = cell.words[0].font != cell.font or text[:3].isupper()
    return (
        bool(punctuation)
        or not rest[:1].islower()
        or is_emphasised
        or terms("keywords").start(text)
    )
