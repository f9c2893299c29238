"""Further pages of the corpus, which we labelled.

The project holds none of their text. A line in `labels/*.jsonl` names a page by digests, lists the
byte ranges `kept` of it, and gives each value as its start and end in `text_of` those bytes.
`python -m training.pages.storing` makes such lines from ordinary label files.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from harvester.core.captures import Capture
from harvester.sources.archives.reading import read_captures

LABELS = Path(__file__).with_name("labels")
VERBATIM = ("title", "container", "volume", "pages")

_BREAK = re.compile(r"(?=</?(?:br|p|div|li|[oud]l|d[dt]|t[dhr]|h[1-6r])\b)", re.IGNORECASE)
# As in the corpus's own labels: a repository, or else a section, a user or a host.
_REPOSITORY = re.compile(r"//raw\.githubusercontent\.com/([^/]+/[^/]+)")
_SECTION = re.compile(
    r"//www\.uni-bamberg\.de/([^/]+)|//www\.ics\.uci\.edu/(?:~|%7[Ee])([^/]+)|//([^./]+)"
)


class Original(NamedTuple):
    """`address` is a URL or a file's name. `url` is empty unless the page was served there."""

    address: str
    url: str
    site: str
    body: bytes


def labelled_pages(
    corpus: Path, labels: Path = LABELS
) -> Iterator[tuple[str, bytes, dict[str, Any]]]:
    """Each page's name, shortened body, and labels in the form of the corpus's `lists/*.json`."""
    lines = (line for path in labels.glob("*.jsonl") for line in path.read_bytes().splitlines())
    wanted = {(stored["source"], stored["page"]): stored for stored in map(json.loads, lines)}
    for source in sorted({source for source, _ in wanted}):
        for original in originals(corpus / source):
            if stored := wanted.pop((source, page_id(original.address)), None):
                yield _restored(stored, original)
    if wanted:
        source, page = min(wanted)
        raise ValueError(f"{corpus / source} lacks the labelled page {page}")


def originals(source: Path) -> Iterator[Original]:
    """The pages of a WARC, or of a folder that lists them in SOURCES.tsv."""
    if source.is_dir():
        rows = (source / "SOURCES.tsv").read_text("utf-8").splitlines()
        for row in csv.DictReader(rows, delimiter="\t"):
            yield Original(row["file"], "", row["repository"], (source / row["file"]).read_bytes())
        return
    institution = source.name.partition(".")[0]
    for capture in read_captures([str(source)]):
        if not isinstance(capture, Capture):
            continue
        if found := _REPOSITORY.search(capture.url):
            yield Original(capture.url, "", found[1], capture.body)
        elif found := _SECTION.search(capture.url):
            site = f"{institution}/{found[found.lastindex or 0]}"
            yield Original(capture.url, capture.url, site, capture.body)


def page_id(address: str) -> str:
    return sha256(address.encode()).hexdigest()[:12]


def shortened(body: bytes, kept: Iterable[Sequence[int]]) -> bytes:
    return b"".join(body[start:end] for start, end in kept)


def text_of(body: bytes, encoding: str) -> str:
    """What offsets count in. It uses none of the product's reading, so that this may change."""
    tree = LexborHTMLParser(_BREAK.sub(" ", body.decode(encoding, "replace")))
    tree.strip_tags(["script", "style"])
    return " ".join(tree.body.text().split()) if tree.body else ""


def _restored(stored: dict[str, Any], original: Original) -> tuple[str, bytes, dict[str, Any]]:
    if sha256(original.body).hexdigest() != stored["sha256"]:
        raise ValueError(f"{original.address} has changed since it was labelled")
    body = shortened(original.body, stored["kept"])
    text = text_of(body, stored["encoding"])

    def at(span: Sequence[int] | None) -> str | None:
        return text[span[0] : span[1]] if span else None

    entries = [
        {
            **{field: at(entry.get(field)) for field in VERBATIM},
            "authors": [at(span) for span in entry["authors"]],
            "year": entry["year"],
            "type": entry["type"],
        }
        for entry in stored["entries"]
    ]
    labels = {
        **({"url": original.url} if original.url else {}),
        "site": original.site,
        "language": stored["language"],
        "labels": "model-labelled",
        "ignore": [at(span) for span in stored["ignore"]],
        "entries": entries,
    }
    name = re.sub(r"\W+", "-", original.site.lower())
    return f"{name}-{stored['page'][:6]}", body, labels
