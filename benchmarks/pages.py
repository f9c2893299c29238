"""How fast pages are dismissed and lists are read, in CPU time.

python -m benchmarks.pages [HTML_FILE...]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from citation_styles import parse_references
from extractor.pages import PageError, find_hits, may_hold_hits, parse_hits, parse_html
from extractor.pages.features.text import read_short_text
from tests.pages.layouts import WORKS, page, render

URL = "https://example.edu/page.html"


def seconds(action: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        # A repeat must not find its lines already read.
        read_short_text.cache_clear()
        start = time.process_time()
        action()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def ordinary_page(number: int) -> bytes:
    menu = "".join(
        f'<li class="menu-item"><a href="/study/{n}/">Programme {n}</a></li>' for n in range(150)
    )
    stories = "".join(
        f'<div class="teaser"><h3><a href="/news/{n}">Open day number {number}-{n}</a></h3>'
        f"<p><time>{n + 1} May 2021</time></p><p>"
        + "Visitors can see our laboratories and talk to students about their courses. " * 6
        + "</p></div>"
        for n in range(8)
    )
    return page(f"<ul>{menu}</ul>{stories}", title="News | Example University").encode()


def time_dismissal(bodies: list[bytes]) -> None:
    parsing = seconds(lambda: [LexborHTMLParser(body) for body in bodies])
    screening = seconds(lambda: [may_hold_hits(body, URL) for body in bodies])
    finding = seconds(lambda: [find_hits(parse_html(body, URL)) for body in bodies])
    print(f"{len(bodies)} pages: lexbor alone parses {len(bodies) / parsing:,.0f} a second")
    print(f"  may_hold_hits               {screening / parsing:5.2f} times that cost")
    print(f"  parse_html and find_hits    {finding / parsing:5.2f} times that cost")
    if passed := [body for body in bodies if may_hold_hits(body, URL)]:
        reading = seconds(lambda: [find_hits(parse_html(body, URL)) for body in passed])
        print(
            f"  {len(passed)} pass the screen, and take {1000 * reading / len(passed):.1f} ms each"
        )


def time_list(layout: str, count: int) -> None:
    works = [WORKS[n % len(WORKS)] for n in range(count)]
    works = [work._replace(title=f"{work.title}: part {n}") for n, work in enumerate(works)]
    body = page(render(layout, works)).encode()
    hits = find_hits(parse_html(body, URL)).hits
    kept = sum(record is not None for record in parse_hits(hits))
    finding = seconds(lambda: find_hits(parse_html(body, URL)), repeats=1)
    parsing = seconds(lambda: parse_hits(hits), repeats=1)
    tagging = seconds(lambda: parse_references([(hit.text, hit.spans) for hit in hits]), repeats=1)
    print(
        f"{layout}, {count:,} entries, {kept:,} records: finding {finding:.2f} s, "
        f"parsing {parsing:.2f} s (the citation parser alone: {tagging:.2f} s)"
    )


def refuse_deep_page() -> None:
    try:
        parse_html(b"<div>" * 1_000_000, URL)
    except PageError:
        return
    raise AssertionError("the page was not refused")


def main() -> None:
    if files := sys.argv[1:]:
        time_dismissal([Path(file).read_bytes() for file in files])
        return
    time_dismissal([ordinary_page(number) for number in range(200)])
    for layout in ("list items", "cards with badges"):
        for count in (500, 5000):
            time_list(layout, count)
    print(f"a million nested elements are refused in {seconds(refuse_deep_page):.2f} s")


if __name__ == "__main__":
    main()
