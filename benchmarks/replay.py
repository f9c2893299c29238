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

_MOST_TIMES_THE_FLOOR = 5
_MOST_MB = 400
_LEAST_GAIN_ON_SCRIPT = 10
_LEAST_GAIN_ON_TWO_CORES = 1.7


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


def repacked(original: Path, folder: Path) -> Path:
    target = folder / f"{original.name.partition('.')[0]}.warc.gz"
    # In a process of its own: children start with their parent's memory on their account.
    measure("benchmarks.replay_repacking", original, target)
    return target


def replay(archive: Path, cores: int = 2) -> Cost:
    with TemporaryDirectory(dir=archive.parent) as folder:
        options = ("--db", f"{folder}/catalogue.db", "--format", "jsonl")
        return measure("harvester", "replay", archive, *options, cores=cores)


def beside_floor(archive: Path) -> Iterator[Row]:
    ours, floor = side_by_side(
        partial(replay, archive), partial(measure, "benchmarks.replay_baselines", "floor", archive)
    )
    yield Row(
        f"Replay of {archive.name}: {ours.counts['pages']:,} pages, "
        f"{archive.stat().st_size / 1e6:.0f} MB, {ours.counts['entries']:,} entries",
        f"{ours.cpu:.1f} CPU-s",
        f"warcio and lexbor alone: {floor.cpu:.1f} CPU-s",
        f"{ours.cpu / floor.cpu:.1f} × the CPU",
        f"at most {_MOST_TIMES_THE_FLOOR} ×",
        ours.cpu <= _MOST_TIMES_THE_FLOOR * floor.cpu,
    )
    yield Row(
        "Its memory",
        "largest process",
        f"warcio and lexbor alone: {floor.largest_process_mb:.0f} MB",
        f"{ours.largest_process_mb:.0f} MB",
        f"under {_MOST_MB} MB",
        ours.largest_process_mb < _MOST_MB,
    )


def beside_script(archive: Path) -> Iterator[Row]:
    ours, theirs = replay(archive), measure("benchmarks.replay_baselines", "script", archive)
    yield Row(
        f"Replay of {archive.name}",
        f"{ours.cpu:.1f} CPU-s",
        f"BeautifulSoup script: {theirs.cpu:.1f} CPU-s",
        f"{theirs.cpu / ours.cpu:.1f} × as fast",
        f"at least {_LEAST_GAIN_ON_SCRIPT} ×",
        theirs.cpu >= _LEAST_GAIN_ON_SCRIPT * ours.cpu,
    )


def beside_one_core(archive: Path) -> Iterator[Row]:
    one, two = side_by_side(partial(replay, archive, 1), partial(replay, archive), "clock")
    yield Row(
        f"Replay of {archive.name} on 2 cores",
        f"{two.clock:.1f} s",
        f"1 core: {one.clock:.1f} s",
        f"{one.clock / two.clock:.2f} × as fast",
        f"at least {_LEAST_GAIN_ON_TWO_CORES} ×",
        one.clock >= _LEAST_GAIN_ON_TWO_CORES * two.clock,
    )


COMPARISONS = {"floor": beside_floor, "script": beside_script, "cores": beside_one_core}
