"""The table of docs/performance.md: harvester beside the alternatives.

    python -m benchmarks [WARC...] [--site FOLDER] [--rows ROW ...]

Each archive is first repacked with gzip per record, as crawlers write it. CPU time counts every
process, and start-up. Some rows go by the clock, so this needs Linux and two idle cores.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import crawl_speed, replay, startup
from benchmarks.table import Row, hardware, print_table

ROWS = ("floor", "script", "cores", "crawl", "start-up")
_CRAWLED_PAGES = 1200


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("archives", type=Path, nargs="*", metavar="WARC")
    parser.add_argument("--site", type=Path, help="real pages to crawl too, with an index.html")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    return parser.parse_args()


def measure_rows(arguments: argparse.Namespace) -> Iterator[Row]:
    comparisons = [replay.COMPARISONS[row] for row in arguments.rows if row in replay.COMPARISONS]
    for original in arguments.archives:
        with TemporaryDirectory() as scratch:
            archive = replay.repacked(original, Path(scratch))
            for compare in comparisons:
                yield from compare(archive)
    if "crawl" in arguments.rows:
        yield from crawl_speed.rows(_CRAWLED_PAGES, arguments.site)
    if "start-up" in arguments.rows:
        yield from startup.rows()


def main() -> None:
    arguments = parse_arguments()
    print(f"{hardware()}.\n")
    print_table(measure_rows(arguments))


if __name__ == "__main__":
    main()
