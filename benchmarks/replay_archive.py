"""Archives of real pages, with invented publication lists among them.

python -m benchmarks.replay_archive HTML_FOLDER TARGET PAGES WITH_LISTS(0|1)
"""

import json
import random
import sys
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

from benchmarks.synthetic_records import works
from citation_styles import Record
from harvester.sources.archives.writer import Exchange, WarcWriter
from tests.support.university import styles

PAGES_PER_LIST = 20
ENTRIES_PER_LIST = (5, 35)
_STYLES = (styles.htwg, styles.mla, styles.apa, styles.iso690)
_CRAWLED = datetime(2025, 1, 1, tzinfo=UTC)


def write_archive(target: Path, html_files: list[Path], pages: int, *, lists: bool) -> None:
    """One WARC. The pages repeat once `html_files` are used up; no work is listed twice."""
    rng = random.Random(0)
    ordinary = rng.sample(html_files, len(html_files))
    unlisted = works(pages * ENTRIES_PER_LIST[1])
    with WarcWriter(target.parent, max_file_bytes=1 << 60) as writer:
        for number in range(pages):
            if lists and number % PAGES_PER_LIST == 0:
                name, body = "publications.html", _list_page(unlisted, rng)
            else:
                file = ordinary[number % len(ordinary)]
                name, body = file.name, file.read_bytes()
            url = f"https://www.uni-erlenfurt.example/{number}/{name}"
            headers = [("Content-Type", "text/html")]
            pointer = writer.write(Exchange(url, _CRAWLED, 200, headers, body))
    Path(pointer.path).replace(target)


def _list_page(unlisted: Iterator[Record], rng: random.Random) -> bytes:
    style = rng.choice(_STYLES)
    entries = "\n".join(
        f"<li>{style(SimpleNamespace(**asdict(work) | {'authors': work.authors}))}</li>"
        for work in islice(unlisted, rng.randint(*ENTRIES_PER_LIST))
    )
    menu = "".join(f'<li><a href="/{number}/">Chair {number}</a></li>' for number in range(60))
    return (
        '<!DOCTYPE html><html><head><meta charset="utf-8"><title>Publications</title></head><body>'
        f"<nav><ul>{menu}</ul></nav><main><h1>Publications</h1><ul>{entries}</ul></main></body></html>"
    ).encode()


if __name__ == "__main__":
    folder, target, pages, lists = sys.argv[1:]
    files = sorted(path for path in Path(folder).rglob("*.html") if path.is_file())
    if not files:
        sys.exit(f"{folder}: no HTML files there")
    write_archive(Path(target), files, int(pages), lists=lists == "1")
    print(json.dumps({"html_files": len(files)}))
