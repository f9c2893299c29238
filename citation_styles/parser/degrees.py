"""Taking "M.S. Thesis" out of the field that swallowed it: it looks much like a name."""

from citation_styles.parser import cue_words
from citation_styles.parser.labels import Label, Segment

_MISTAKEN = (Label.AUTHORS, Label.JOURNAL, Label.BOOKTITLE)


def with_degree_as_genre(text: str, segments: list[Segment]) -> list[Segment]:
    degree = ("hesis" in text or "issertation" in text) and cue_words.DEGREE.search(text)
    if not degree:
        return segments
    start, end = degree.span()
    touched = [segment for segment in segments if segment.start < end and segment.end > start]
    # A title may well speak of a doctoral thesis, and a journal's name go on after it.
    if not touched or touched[0].label not in _MISTAKEN or touched[-1].end > end + 1:
        return segments
    first = touched[0]
    mended = [segment for segment in segments if segment not in touched]
    if before := text[first.start : start].rstrip(" ,"):
        mended.append(first._replace(end=first.start + len(before)))
    return sorted([*mended, Segment(start, end, Label.GENRE, first.confidence)])
