"""How quickly `harvester serve` answers on a large catalogue, alone and while a harvest writes.

python -m benchmarks.web --keep FOLDER [--postgresql URL]

The server, the writer and this client are three processes. Times are by the clock, from sending
a request to the last byte of its reply, so the machine should be otherwise idle.
"""

import argparse
import json
import multiprocessing
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count, islice
from pathlib import Path
from urllib.parse import urlencode

import requests

from benchmarks.catalogue import build_catalogue, invented_lists, measure_growth
from benchmarks.synthetic_records import sighting_of, works
from extractor.pages.hit import Hit
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import Work, count_works, iter_works_with_ids, work_ids
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sightings import store_list
from harvester.catalogue.store.upkeep import copy_catalogue
from harvester.core.captures import Provenance
from harvester.web.addresses import author_address, source_address

_SIGHTINGS_FOR_100_000_WORKS = 232_000
_ENTRIES_PER_LIST, _LISTS_PER_MERGE = 100, 40


def addresses(work: Work, rng: random.Random) -> Iterator[tuple[str, str]]:
    """What somebody might open on the way to this work, each with its kind."""
    record, seen = work.record, work.sightings[0].provenance.url
    words, offset = record.title.split(), 25 * rng.randrange(40)
    order = rng.choice(("year", "title", "added", "confidence"))
    yield "lists", f"/works?{urlencode({'order': order, 'offset': offset})}"
    yield "lists", f"/works?{urlencode({'year': record.year or '', 'type': record.type})}"
    yield "lists", f"/review?{urlencode({'offset': offset})}"
    yield "lists", f"/review?{urlencode({'page': seen})}"
    yield "lists", source_address(seen.split("/")[2])
    for name in record.authors[:1]:
        yield "lists", author_address(name)
        yield "lists", f"/authors?{urlencode({'name': name.family[:1]})}"
        yield "search", f"/works?{urlencode({'q': name.family})}"
    yield "search", f"/works?{urlencode({'q': rng.choice(words)})}"
    yield "search", f"/works?{urlencode({'q': ' '.join(words[:3])})}"
    yield "work pages", f"/works/{work.id}"
    yield "overview", "/"


def measure(url: str, sample: list[Work]) -> None:
    rng, times, statuses = random.Random(0), defaultdict(list), Counter()
    with requests.Session() as session:
        session.headers["Origin"] = url
        for work in sample:
            for kind, address in addresses(work, rng):
                started = time.perf_counter()
                statuses[session.get(url + address).status_code] += 1
                times[kind].append(1000 * (time.perf_counter() - started))
            form = {"works": f"{work.id}:{work.revision}"}
            started = time.perf_counter()
            reply = session.post(f"{url}/decisions/approve", form, allow_redirects=False)
            times["approving"].append(1000 * (time.perf_counter() - started))
            statuses[reply.status_code] += 1
    for kind, taken in times.items():
        median, *_, high = statistics.quantiles(taken, n=20, method="inclusive")[9:]
        print(
            f"  {kind}: median {median:.0f} ms, 95th percentile {high:.0f}, worst {max(taken):.0f}"
        )
    # 409 refuses a decision on a work that the harvest has changed since it was drawn.
    print(f"  statuses: {dict(statuses)}", flush=True)


def keep_harvesting(location: str) -> None:
    """Store and merge lists of new works without a pause."""
    rng, fresh = random.Random(2), works(10**6, seed=2)
    with Catalogue.open(location) as catalogue:
        for number in count():
            records = [sighting_of(work, rng) for work in islice(fresh, _ENTRIES_PER_LIST)]
            place = Provenance(f"https://new.example.edu/{number}", datetime.now(UTC))
            store_list(catalogue, place, "New", [(Hit(text=r.raw), r) for r in records])
            if number % _LISTS_PER_MERGE == 0:
                merge_pending(catalogue)


@contextmanager
def serving(location: str) -> Iterator[str]:
    command = [sys.executable, "-m", "harvester", "serve", f"--db={location}", "--port=0"]
    with subprocess.Popen([*command, "--format=jsonl"], stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


def run(location: str, rounds: int) -> None:
    with Catalogue.open(location) as catalogue:
        before = count_works(catalogue)
        ids = random.Random(0).sample(work_ids(catalogue), 2 * rounds)
        sample = list(iter_works_with_ids(catalogue, ids))
        with serving(location) as url:
            requests.get(f"{url}/works/{ids[0]}").raise_for_status()  # Waits for the vectors.
            print(f"{before:,} works")
            measure(url, sample[:rounds])
            writer = multiprocessing.get_context("spawn").Process(
                target=keep_harvesting, args=[location]
            )
            writer.start()
            try:
                print("while a harvest writes")
                measure(url, sample[rounds:])
                print(f"  the harvest {'is still running' if writer.is_alive() else 'FAILED'}")
            finally:
                writer.kill()
                writer.join()
        print(f"  it added {count_works(catalogue) - before:,} works")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sightings", type=int, default=_SIGHTINGS_FOR_100_000_WORKS)
    parser.add_argument("--rounds", type=int, default=60, help="works visited in each phase")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep and reuse the catalogue")
    parser.add_argument("--postgresql", metavar="URL", help="serve a copy in this empty database")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = (arguments.keep or Path(scratch)) / f"c{arguments.sightings}.db"
        if not path.exists():
            build_catalogue(path, invented_lists(arguments.sightings))
            with Catalogue.open(path) as catalogue:
                measure_growth(catalogue)
        if arguments.postgresql:
            with Catalogue.open(path) as source, Catalogue.open(arguments.postgresql) as copy:
                copy_catalogue(source, copy)
        run(arguments.postgresql or shutil.copy(path, f"{scratch}/served.db"), arguments.rounds)


if __name__ == "__main__":
    main()
