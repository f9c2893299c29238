"""How soon a crawl of the generated university finds its publications, and what a second costs.

    python -m benchmarks.crawl_focus [--pages 20000] [--seed 0]

Breadth-first search is simulated on the same links. It is spared robots.txt, sitemaps, PDFs and
session ids; our own count includes every request. A publication counts as found when its list
is requested, and for us only if its title is in the catalogue afterwards.
"""

import argparse
import json
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.crawl_tools import crawl, host_of, measure, served
from benchmarks.crawl_university import University
from citation_styles.text.folding import fold

Address = tuple[str, str]
_SHARE = 0.9


def breadth_first(university: University, with_traps: bool) -> Iterator[Address]:
    queue = deque([("www", "/")])
    seen = set(queue)
    while queue:
        yield queue[0]
        for host, path, _ in university.links(*queue.popleft()) or ():
            address = (host, path.partition("?PHPSESSID")[0])
            if address not in seen and (with_traps or address in university.pages):
                seen.add(address)
                queue.append(address)


def requests_needed(requests: Iterable[Address], found_at: dict[Address, int], total: int) -> float:
    found, left = 0, dict(found_at)
    for number, address in enumerate(requests, 1):
        found += left.pop(address, 0)
        if found >= _SHARE * total:
            return number
    return float("inf")


def catalogued_titles(folder: Path) -> set[str]:
    options = ("--db", str(folder / "catalogue.db"), "--format", "jsonl")
    export = measure("tests.support.mock_resolver", "export", *options).output
    return {fold(json.loads(line)["title"]) for line in export.split("\n") if line}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-budget", action="store_true", help="let no host wait for another")
    arguments = parser.parse_args()
    university = University(arguments.pages, arguments.seed)
    lists = {address: page.entries for address, page in university.pages.items() if page.entries}
    listed = {address: len(entries) for address, entries in lists.items()}
    total = sum(listed.values())
    # This budget is never reached. It tells the crawl that requests count, not time.
    budget = () if arguments.no_budget else ("--max-pages", str(10 * arguments.pages))

    with served(university) as server, tempfile.TemporaryDirectory() as name:
        cost = crawl(server, Path(name), *budget)
        first, server.requests = server.requests, []
        titles = catalogued_titles(Path(name))
        crawl(server, Path(name), *budget)
        second = server.requests

    held = {at: sum(fold(work.title) in titles for work in works) for at, works in lists.items()}
    ours = requests_needed(((host_of(each), each.target) for each in first), held, total)
    print(f"{len(university.pages):,} pages, {total:,} publications on {len(lists)} list pages")
    print(f"whole crawl: {len(first):,} requests, {sum(held.values()) / total:.1%} catalogued")
    print(f"requests for {_SHARE:.0%} of the publications: {ours:,}")
    for label, with_traps in (("breadth-first", True), ("the same, spared all traps", False)):
        theirs = requests_needed(breadth_first(university, with_traps), listed, total)
        print(f"  {label}: {theirs:,}; we need {ours / theirs:.1%} of that")
    print(
        f"peak memory, all processes: {cost.peak_megabytes:.0f} MB; CPU: {cost.cpu_seconds:.0f} s"
    )
    sent = [sum(request.bytes_sent for request in requests) for requests in (first, second)]
    print(f"second crawl: {sent[1] / sent[0]:.2%} of {sent[0] / 1e6:.0f} MB of bodies")


if __name__ == "__main__":
    main()
