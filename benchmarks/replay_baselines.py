"""What a replay is measured against.

    python -m benchmarks.replay_baselines floor|script WARC

Each prints its counts as JSON.
"""

import json
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator

KEYWORDS = re.compile("publication|publikation|veröffentlichung|papers", re.IGNORECASE)
PATTERNS = [
    re.compile(r"(?P<authors>.+?) \((?P<year>\d{4})\)\. (?P<title>.+?[.?]) (?P<source>.+)"),
    re.compile(r"(?P<authors>.+?)\. “(?P<title>.+?)” (?P<source>.*?(?P<year>\d{4}).*)"),
    re.compile(r"(?P<authors>[^:]+): (?P<title>.+?); (?P<source>.*?(?P<year>\d{4}).*)"),
    re.compile(r"(?P<authors>[^.]+)\. (?P<title>.+?[.?]) (?P<source>.*?(?P<year>\d{4}).*)"),
]


def pages_in(path: str) -> Iterator[bytes]:
    with Path(path).open("rb") as file:
        for record in ArchiveIterator(file):
            headers = record.rec_type == "response" and record.http_headers
            if headers and "html" in headers.get_header("Content-Type", ""):
                yield record.content_stream().read()


def floor(path: str) -> dict[str, int]:
    """warcio reads the archive and lexbor parses each page; nothing else."""
    from selectolax.lexbor import LexborHTMLParser

    return {"pages": sum(1 for _ in map(LexborHTMLParser, pages_in(path)))}


def script(path: str) -> dict[str, int]:
    """What a user would write: BeautifulSoup on its fastest parser, keywords, four patterns."""
    from bs4 import BeautifulSoup, XMLParsedAsHTMLWarning

    warnings.simplefilter("ignore", XMLParsedAsHTMLWarning)
    pages = entries = 0
    for body in pages_in(path):
        pages += 1
        soup = BeautifulSoup(body, "lxml")
        if any(KEYWORDS.search(tag.get_text()) for tag in soup(["title", "h1", "h2", "h3"])):
            texts = (" ".join(tag.get_text().split()) for tag in soup(["li", "p", "tr"]))
            entries += sum(
                any(p.match(text) for p in PATTERNS) for text in texts if len(text) < 600
            )
    return {"pages": pages, "entries": entries}


if __name__ == "__main__":
    print(json.dumps({"floor": floor, "script": script}[sys.argv[1]](sys.argv[2])))
