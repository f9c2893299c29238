"""Serving the generated university, and measuring a crawler that runs against it."""

import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.crawl_university import DOMAIN, University
from tests.support.server import Reply, Request, Server


class Cost(NamedTuple):
    """Of a command and all of its processes together."""

    cpu_seconds: float
    peak_megabytes: float
    output: str


def host_of(request: Request) -> str:
    return request.headers["Host"].partition(".")[0]


@contextmanager
def served(university: University) -> Iterator[Server]:
    def answer(request: Request) -> bytes | Reply | None:
        if request.path == "/robots.txt":
            return Reply("User-agent: *\nDisallow: /intern/\n", content_type="text/plain")
        return university.body(host_of(request), request.target, server.port)

    with Server({"/*": answer}) as server:
        yield server


def crawl(server: Server, folder: Path, *options: str) -> Cost:
    site = f"www.{DOMAIN}:{server.port}"
    return measure(
        *("tests.support.mock_resolver", "crawl", site, "--private-networks", site, "--delay", "0"),
        *("--db", str(folder / "catalogue.db"), "--format", "jsonl", *options),
    )


def measure(module: str, *arguments: str) -> Cost:
    before = _children_cpu_seconds()
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    command = [sys.executable, "-m", module, *arguments]
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=0.25)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _resident_bytes(process.pid))
    if process.returncode:
        raise SystemExit(f"{module} failed with exit status {process.returncode}")
    return Cost(_children_cpu_seconds() - before, peak / 1e6, output)


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _resident_bytes(pid: int) -> int:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        return sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)])
    return 0
