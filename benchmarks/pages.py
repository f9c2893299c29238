"""What each stage of reading pages costs, in CPU time, in one process.

    python -m benchmarks.pages [WARC...]

Without an archive, it times generated lists of growing length.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator

from extractor.pages import PageError, find_hits, may_hold_hits, parse_hits, parse_html
from harvester.core.captures import Capture
from harvester.core.cycle_collector import collect_rarely
from harvester.sources.archives.reading import read_captures
from tests.pages.layouts import WORKS, page, render

URL = "https://example.edu/page.html"


def stages_of(archive: str) -> Iterator[tuple[str, int]]:
    """Does what a replay's workers do. After each step: its name, and how many things it did."""
    for capture in read_captures([archive]):
        yield "reading records", 1
        if not isinstance(capture, Capture) or "html" not in capture.media_type:
            continue
        body, url, content_type = capture.body, capture.url, capture.content_type
        is_promising = may_hold_hits(body, url, content_type=content_type)
        yield "screening pages", 1
        if is_promising:
            try:
                hits = find_hits(parse_html(body, url, content_type), is_screened=True).hits
            except PageError:
                hits = []
            yield f"searching pages {'with' if hits else 'without'} entries", 1
            yield "parsing entries", len(parse_hits(hits))


def time_stages(archive: str) -> None:
    seconds: dict[str, float] = {}
    counts: Counter[str] = Counter()
    start = time.process_time()
    for stage, count in stages_of(archive):
        end = time.process_time()
        seconds[stage] = seconds.get(stage, 0) + end - start
        counts[stage] += count
        start = end
    print(archive)
    for stage, count in (+counts).items():
        each = 1000 * seconds[stage] / count
        print(f"  {stage:32}{count:9,} × {each:5.2f} ms = {seconds[stage]:5.1f} s")


def time_list(layout: str, count: int) -> None:
    works = [WORKS[n % len(WORKS)] for n in range(count)]
    works = [work._replace(title=f"{work.title}: {n} of {count}") for n, work in enumerate(works)]
    body = page(render(layout, works)).encode()
    start = time.process_time()
    hits = find_hits(parse_html(body, URL)).hits
    found = time.process_time()
    kept = sum(record is not None for record in parse_hits(hits))
    print(
        f"{layout}, {count:,} entries, {kept:,} records: finding {found - start:.2f} s, "
        f"parsing {time.process_time() - found:.2f} s"
    )


def main() -> None:
    collect_rarely()
    # Loading the models belongs to no stage.
    parse_hits(find_hits(parse_html(page(render("list items")).encode(), URL)).hits)
    for archive in sys.argv[1:]:
        time_stages(archive)
    for layout in () if sys.argv[1:] else ("list items", "cards with badges"):
        for count in (500, 5000):
            time_list(layout, count)


if __name__ == "__main__":
    main()
