"""How long the shortest commands take by the clock: `python -m benchmarks.startup`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.table import Row, print_table

_RUNS = 7
_REFERENCE = "Ash, A. (2020). Moss on northern walls. Journal of Stones, 12(3), 45-67.\n"


def median_seconds(*arguments: str) -> float:
    def once() -> float:
        started = time.perf_counter()
        command = [sys.executable, *arguments]
        subprocess.run(command, input=_REFERENCE, text=True, capture_output=True, check=True)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(_RUNS))


def rows() -> Iterator[Row]:
    python = f"Python alone: {median_seconds('-c', ''):.2f} s"
    for work, argument, limit in (
        ("`harvester --help`", "--help", 0.3),
        ("`harvester parse` of one line", "parse", 0.7),
    ):
        seconds = median_seconds("-m", "harvester", argument)
        result, target = f"{seconds:.2f} s", f"under {limit} s"
        yield Row(work, f"median of {_RUNS} runs", python, result, target, seconds < limit)


if __name__ == "__main__":
    print_table(rows())
