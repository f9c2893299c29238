"""Pages per CPU-second of a live crawl on loopback, beside a stock Scrapy CrawlSpider.

    python -m benchmarks.crawl_speed [--pages 4000] [--folder DIRECTORY]

Ours includes harvesting, PDFs, the catalogue, all worker processes and their start; the stock
spider only follows links. The site is the generated university without its traps, and then any
folder of real pages, such as /usr/share/doc/python3/html.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.crawl_tools import Cost, crawl, measure, served
from benchmarks.crawl_university import University, address
from benchmarks.table import Row, print_table
from tests.support.server import Server


def folder_server(folder: Path) -> Server:
    pages = {f"/{path.relative_to(folder)}": path.read_bytes() for path in folder.rglob("*.html")}
    return Server(pages | {"/": pages["/index.html"]})


def pages_and_rate(server: Server, run: Callable[[], Cost]) -> tuple[int, float]:
    server.requests.clear()
    seconds = run().cpu_seconds
    others = (".pdf", ".xml", ".txt")
    pages = sum(each.status == 200 and not each.path.endswith(others) for each in server.requests)
    return pages, pages / seconds


def compare(server: Server, site: str) -> Row:
    start = f"{address('www', server.port)}/"
    our_rates, stock_rates = [], []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as name:
            pages, rate = pages_and_rate(server, partial(crawl, server, Path(name)))
        our_rates.append(rate)
        _, rate = pages_and_rate(server, partial(measure, "benchmarks.crawl_stock", start))
        stock_rates.append(rate)
    ours, stock = median(our_rates), median(stock_rates)
    return Row(
        f"Live crawl of {pages:,} {site} pages, with harvesting",
        f"{ours:.0f} pages per CPU-s",
        f"stock CrawlSpider: {stock:.0f}",
        f"{ours / stock:.2f} × as fast",
        "at least 1 ×",
        ours >= stock,
    )


def rows(pages: int, folder: Path | None) -> Iterator[Row]:
    with served(University(pages, traps=False)) as server:
        yield compare(server, "generated")
    if folder:
        with folder_server(folder) as server:
            yield compare(server, "real")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=4000)
    parser.add_argument("--folder", type=Path, help="with an index.html")
    arguments = parser.parse_args()
    print_table(rows(arguments.pages, arguments.folder))


if __name__ == "__main__":
    main()
