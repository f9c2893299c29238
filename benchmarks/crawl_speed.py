"""Pages per CPU-second of a live crawl on loopback, beside a stock Scrapy CrawlSpider.

    python -m benchmarks.crawl_speed [--pages 4000] [--folder DIRECTORY]

Ours includes harvesting, PDFs, the catalogue, all worker processes and their start; the stock
spider only follows links. The site is the generated university without its traps, or a folder
of real pages, such as /usr/share/doc/python3/html.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.crawl_tools import Cost, crawl, measure, served
from benchmarks.crawl_university import University, address
from tests.support.server import Server


def folder_server(folder: Path) -> Server:
    pages = {f"/{path.relative_to(folder)}": path.read_bytes() for path in folder.rglob("*.html")}
    return Server(pages | {"/": pages["/index.html"]})


def rate(name: str, server: Server, run: Callable[[], Cost]) -> float:
    server.requests.clear()
    seconds = run().cpu_seconds
    others = (".pdf", ".xml", ".txt")
    pages = sum(each.status == 200 and not each.path.endswith(others) for each in server.requests)
    print(f"{name}: {pages:,} pages in {seconds:.1f} CPU-seconds, {pages / seconds:.0f} per second")
    return pages / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=4000)
    parser.add_argument("--folder", type=Path, help="with an index.html")
    arguments = parser.parse_args()
    if arguments.folder:
        site = folder_server(arguments.folder)
    else:
        site = served(University(arguments.pages, traps=False))
    with site as server, tempfile.TemporaryDirectory() as name:
        start = f"{address('www', server.port)}/"
        ours = rate("harvester", server, lambda: crawl(server, Path(name)))
        stock = rate("CrawlSpider", server, lambda: measure("benchmarks.crawl_stock", start))
    print(f"ratio: {ours / stock:.2f}")


if __name__ == "__main__":
    main()
