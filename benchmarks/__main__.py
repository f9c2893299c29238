"""The table of docs/performance.md: harvester beside the alternatives.

    python -m benchmarks /usr/share/doc [--pages N] [--site FOLDER] [--rows ROW ...]

The archives are made of the HTML files below the folder. CPU time counts every process, and
start-up. Some rows go by the clock, so this needs Linux and two idle cores.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import crawl_speed, startup
from benchmarks.replay import ReplayBenchmark
from benchmarks.table import Row, hardware, print_table

ROWS = ("floor", "no-lists", "script", "cores", "scale", "crawl", "start-up")
_CRAWLED_SHARE = 0.4


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("html_folder", type=Path, nargs="?", default=Path("/usr/share/doc"))
    parser.add_argument("--pages", type=int, default=10_000, help="in an archive of the usual size")
    parser.add_argument("--site", type=Path, help="real pages to crawl too, with an index.html")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the archives for next time")
    return parser.parse_args()


def measure_rows(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    replay = ReplayBenchmark(arguments.html_folder, scratch, arguments.pages)
    measurements = {
        "floor": partial(replay.floor, lists=True),
        "no-lists": partial(replay.floor, lists=False),
        "script": replay.script,
        "cores": replay.cores,
        "scale": replay.scale,
        "crawl": partial(crawl_speed.rows, round(_CRAWLED_SHARE * arguments.pages), arguments.site),
        "start-up": startup.rows,
    }
    for name in arguments.rows:
        yield from measurements[name]()


def main() -> None:
    arguments = parse_arguments()
    print(f"{hardware()}.\n")
    with TemporaryDirectory() as scratch:
        print_table(measure_rows(arguments, arguments.keep or Path(scratch)))


if __name__ == "__main__":
    main()
