"""Measurements as a Markdown table."""

import os
import platform
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import psutil


class Row(NamedTuple):
    work: str
    ours: str
    beside: str
    result: str
    target: str
    is_met: bool


def print_table(rows: Iterable[Row]) -> None:
    """Each row as soon as it has been measured."""
    print("| Work | harvester | Beside | Result | Target |\n|---|---|---|---|---|", flush=True)
    for *cells, target, is_met in rows:
        verdict = "met" if is_met else "**missed**"
        print(f"| {' | '.join(cells)} | {target}: {verdict} |", flush=True)


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return (
        f"{next(models, platform.machine())}, {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, Python {platform.python_version()}; "
        f"load average {os.getloadavg()[0]:.1f} at the start"
    )
