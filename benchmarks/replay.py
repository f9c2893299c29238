"""Replay beside the cost of only reading an archive, and beside a user's own script.

    python -m benchmarks.replay /usr/share/doc [--pages N] [--rows ROW ...]

The archives are made of the HTML files below the folder. CPU time counts every process, and
start-up. The row on cores goes by the clock, and so needs Linux and a quiet machine.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

# BeautifulSoup is too slow to be given the whole archive.
SCRIPT_PAGES = 2000
ROWS = ("floor", "no-lists", "script", "cores", "scale")


class Cost(NamedTuple):
    cpu: float
    clock: float
    largest_process_mb: float
    counts: dict[str, Any]


def measure(*arguments: object, cores: int | None = None) -> Cost:
    def pin() -> None:
        if cores:
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    started = time.perf_counter()
    command = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=pin) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    cpu, clock = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
    return Cost(cpu, clock, usage.ru_maxrss / 1024, json.loads(output))


class Benchmark:
    def __init__(self, html_folder: Path, scratch: Path, pages: int) -> None:
        self._html_folder = html_folder
        self._scratch = scratch
        self._pages = pages
        self._replay = cache(self._measure_replay)

    def _archive(self, pages: int, lists: bool = True) -> Path:
        path = self._scratch / f"{pages}-{'with' if lists else 'without'}-lists.warc.gz"
        if not path.exists():
            # In a process of its own: children start with their parent's memory on their account.
            measure("benchmarks.replay_archive", self._html_folder, path, pages, int(lists))
        return path

    def _measure_replay(self, archive: Path, cores: int | None = None) -> Cost:
        with TemporaryDirectory(dir=self._scratch) as folder:
            options = ("--db", f"{folder}/catalogue.db", "--format", "jsonl")
            return measure("harvester", "replay", archive, *options, cores=cores)

    def floor(self, lists: bool = True) -> Iterator[str]:
        archive = self._archive(self._pages, lists)
        ours, floor = (
            self._replay(archive),
            measure("benchmarks.replay_baselines", "floor", archive),
        )
        counts = ours.counts
        yield (
            f"{counts['pages']:,} pages, {archive.stat().st_size / 1e6:.0f} MB, "
            f"{counts['entries']:,} entries in {counts['lists']:,} lists, {counts['works']:,} works"
        )
        yield f"{ours.cpu:.1f} CPU-s; warcio and lexbor alone {floor.cpu:.1f} CPU-s"
        yield f"{ours.cpu / floor.cpu:.2f} x the floor (target: at most {4 if lists else 2})"

    def no_lists(self) -> Iterator[str]:
        return self.floor(lists=False)

    def script(self) -> Iterator[str]:
        ours = self._replay(self._archive(self._pages))
        sample = self._archive(min(self._pages, SCRIPT_PAGES))
        theirs = measure("benchmarks.replay_baselines", "script", sample)
        our_rate, their_rate = (cost.counts["pages"] / cost.cpu for cost in (ours, theirs))
        yield (
            f"{our_rate:.0f} pages per CPU-s; the script {their_rate:.0f}, "
            f"on the first {theirs.counts['pages']:,} pages"
        )
        yield f"{our_rate / their_rate:.1f} x as fast (target: at least 10)"

    def cores(self) -> Iterator[str]:
        one, two = (self._replay(self._archive(self._pages), cores) for cores in (1, 2))
        yield f"one file: {one.clock:.1f} s on 1 core, {two.clock:.1f} s on 2"
        yield f"{one.clock / two.clock:.2f} x as fast (target: at least 1.7)"

    def scale(self) -> Iterator[str]:
        usual, tenfold = (self._replay(self._archive(self._pages * times)) for times in (1, 10))
        for cost in (usual, tenfold):
            yield (
                f"{cost.counts['pages']:,} pages: {cost.clock:.1f} s, {cost.cpu:.1f} CPU-s, "
                f"largest process {cost.largest_process_mb:.0f} MB (target: under 400)"
            )
        yield (
            f"{tenfold.clock / usual.clock:.1f} x the time, "
            f"{tenfold.cpu / usual.cpu:.1f} x the CPU (target: at most 11)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("html_folder", type=Path)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the archives for next time")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        benchmark = Benchmark(
            arguments.html_folder, arguments.keep or Path(scratch), arguments.pages
        )
        for row in arguments.rows:
            for line in getattr(benchmark, row.replace("-", "_"))():
                print(f"{row:9} {line}", flush=True)


if __name__ == "__main__":
    main()
