"""Replay beside the cost of only reading an archive, and beside a user's own script."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.table import Row

# BeautifulSoup is too slow to be given the whole archive.
SCRIPT_PAGES = 2000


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


def side_by_side(
    first: Callable[[], Cost], second: Callable[[], Cost], by: str = "cpu"
) -> tuple[Cost, Cost]:
    """Of three rounds, that with the median ratio: a machine's speed drifts within minutes."""
    rounds = [(first(), second()) for _ in range(3)]
    return sorted(rounds, key=lambda pair: getattr(pair[0], by) / getattr(pair[1], by))[1]


class ReplayBenchmark:
    def __init__(self, html_folder: Path, scratch: Path, pages: int) -> None:
        self._html_folder = html_folder
        self._scratch = scratch
        scratch.mkdir(parents=True, exist_ok=True)
        self._pages = pages

    def _archive(self, pages: int, lists: bool = True) -> Path:
        path = self._scratch / f"{pages}-{'with' if lists else 'without'}-lists.warc.gz"
        if not path.exists():
            # In a process of its own: children start with their parent's memory on their account.
            measure("benchmarks.replay_archive", self._html_folder, path, pages, int(lists))
        return path

    def _replay(self, archive: Path, cores: int = 2) -> Cost:
        with TemporaryDirectory(dir=self._scratch) as folder:
            options = ("--db", f"{folder}/catalogue.db", "--format", "jsonl")
            return measure("harvester", "replay", archive, *options, cores=cores)

    def floor(self, *, lists: bool) -> Iterator[Row]:
        archive = self._archive(self._pages, lists)
        ours, floor = side_by_side(
            partial(self._replay, archive),
            partial(measure, "benchmarks.replay_baselines", "floor", archive),
        )
        ratio, limit = ours.cpu / floor.cpu, 4 if lists else 2
        yield Row(
            f"Replay of {ours.counts['pages']:,} pages ({archive.stat().st_size / 1e6:.0f} MB), "
            + ("one in twenty a list" if lists else "no lists"),
            f"{ours.cpu:.1f} CPU-s; entries found: {ours.counts['entries']:,}",
            f"warcio and lexbor alone: {floor.cpu:.1f} CPU-s",
            f"{ratio:.1f} × the CPU",
            f"at most {limit} ×",
            ratio <= limit,
        )

    def script(self) -> Iterator[Row]:
        ours = self._replay(self._archive(self._pages))
        sample = self._archive(min(self._pages, SCRIPT_PAGES))
        theirs = measure("benchmarks.replay_baselines", "script", sample)
        our_rate, their_rate = (cost.counts["pages"] / cost.cpu for cost in (ours, theirs))
        yield Row(
            "Replay with lists",
            f"{our_rate:.0f} pages per CPU-s",
            f"BeautifulSoup script, on the first {theirs.counts['pages']:,}: {their_rate:.0f}",
            f"{our_rate / their_rate:.1f} × as fast",
            "at least 10 ×",
            our_rate >= 10 * their_rate,
        )

    def cores(self) -> Iterator[Row]:
        archive = self._archive(self._pages)
        one, two = side_by_side(
            partial(self._replay, archive, 1), partial(self._replay, archive), "clock"
        )
        yield Row(
            "The same, one file on 2 cores",
            f"{two.clock:.1f} s",
            f"1 core: {one.clock:.1f} s",
            f"{one.clock / two.clock:.2f} × as fast",
            "at least 1.7 ×",
            one.clock >= 1.7 * two.clock,
        )

    def scale(self) -> Iterator[Row]:
        usual = self._replay(self._archive(self._pages))
        tenfold = self._replay(self._archive(self._pages * 10))
        yield Row(
            "Ten times the archive",
            f"{tenfold.clock:.0f} s, {tenfold.cpu:.0f} CPU-s",
            "the usual size",
            f"{tenfold.clock / usual.clock:.1f} × the time",
            "at most 11 ×",
            tenfold.clock <= 11 * usual.clock,
        )
        yield Row(
            "Its memory",
            "largest process",
            f"the usual size: {usual.largest_process_mb:.0f} MB",
            f"{tenfold.largest_process_mb:.0f} MB",
            "under 400 MB",
            tenfold.largest_process_mb < 400,
        )
