"""What becomes a link, and where it leads."""

from collections.abc import Sequence
from urllib.parse import quote

from citation_styles import Record
from citation_styles.formats.outgoing import identifier_links
from extractor.papers import Anchor
from harvester.core.errors import HarvesterError
from harvester.core.urls import is_web_url

_URL_PUNCTUATION = "%/:?#[]@!$&'()*+,;=~"


class LinkingError(HarvesterError):
    """No linked text can be made of this work or file."""


def clickable_anchors(anchors: Sequence[Anchor]) -> list[Anchor]:
    """One anchor for each stretch of text. The 4 in "[3–5]" has none of its own."""
    taken: set[tuple[str, int, int]] = set()
    kept = []
    for index, anchor in sorted(enumerate(anchors), key=lambda pair: len(pair[1].text)):
        page = anchor.place.page if anchor.place else 0
        covered = {(anchor.sentence, page, anchor.offset + n) for n in range(len(anchor.text))}
        if taken.isdisjoint(covered):
            taken |= covered
            kept.append(index)
    return [anchors[index] for index in sorted(kept)]


def first_link(*candidates: str) -> str:
    """The first that is a web address, in ASCII. Any other scheme could run code or open files."""
    url = next(filter(is_web_url, candidates), "")
    return quote(url, safe=_URL_PUNCTUATION, errors="replace")


def identifier_link(record: Record) -> str:
    return next(iter(identifier_links(record).values()), "")
