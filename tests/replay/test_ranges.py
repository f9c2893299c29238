"""However a file is split, the result is that of reading it from start to end."""

import asyncio
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.core.config.model import Config
from harvester.core.stages import StageOptions
from harvester.sources.archives.compression import zstd
from harvester.sources.archives.discovery import find_archives
from harvester.sources.archives.selection import Selection
from harvester.sources.archives.stream import Position
from harvester.sources.replay.first_pass import FirstPass
from harvester.sources.replay.tasks import TaskOptions
from tests.support.archives import arc, gzipped, response, saved, zipped

BODIES = [b"<p>%s</p>" % random.Random(n).randbytes(50 * n).hex().encode() for n in range(12)]
RECORDS = [response(f"/{n}", body) for n, body in enumerate(BODIES)]
PLAIN = b"".join(RECORDS)


def with_archived_archive(inner):
    return [*RECORDS[:6], response("/old.warc", inner, "application/warc"), *RECORDS[6:]]


FILES = {
    "plain": b"".join(with_archived_archive(PLAIN)),
    "gzip": gzipped(with_archived_archive(gzipped(RECORDS)), level=0),
    "gzip whole": gzipped([PLAIN]),
    "gzip in blocks": gzipped(PLAIN[start : start + 700] for start in range(0, len(PLAIN), 700)),
    "zstd": b"".join(map(zstd.compress, RECORDS)),
    "arc": b"".join(arc(*((f"/{n}", body) for n, body in enumerate(BODIES)))),
    "wacz": zipped({"a.warc.gz": gzipped(RECORDS)}),
    "wacz deflated": zipped({"a.warc": PLAIN}, zipfile.ZIP_DEFLATED),
}


class Threads(ThreadPoolExecutor):
    count = 2
    submitted = 0

    def submit(self, *task):
        self.submitted += 1
        return super().submit(*task)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("ranges")


def first_pass(path, range_bytes, engine, start=Position(0)):  # noqa: B008
    (file,) = find_archives([str(path)])
    options = TaskOptions(Selection(), StageOptions.from_config(Config(files=str(path.parent))))
    return FirstPass(engine, options, {file.path: start}, range_bytes).steps([file])


def steps_of(path, range_bytes, **options):
    async def collect():
        with Threads(1) as engine:
            return [step async for step in first_pass(path, range_bytes, engine, **options)]

    return asyncio.run(collect())


def found_in(steps):
    return (
        [one for step in steps for one in step.outcome.stored],
        [one for step in steps for one in step.outcome.failures],
    )


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("range_bytes", [97, 500, 3001])
def test_each_record_is_read_once_and_none_out_of_an_archived_archive(folder, kind, range_bytes):
    path = saved(folder, FILES[kind])

    pages, failures = found_in(steps_of(path, range_bytes))

    assert (len(pages), failures) == (len(BODIES), [])
    assert pages == found_in(steps_of(path, 10**6))[0]


@given(
    st.sampled_from(["plain", "gzip", "zstd", "arc"]),
    st.integers(300, 3000),
    st.integers(600, 8000),
    st.integers(1, 900),
)
def test_damage_is_reported_once_wherever_the_ranges_end(folder, kind, range_bytes, start, length):
    path = saved(folder, FILES[kind][:start] + bytes(length) + FILES[kind][start + length :])

    assert found_in(steps_of(path, range_bytes)) == found_in(steps_of(path, 10**6))


@pytest.mark.parametrize("kind", FILES)
def test_reading_can_go_on_from_every_position_that_was_reached(folder, kind):
    path = saved(folder, FILES[kind])
    steps = steps_of(path, 1500)

    for index, step in enumerate(steps):
        if step.reached:
            rest = steps_of(path, 4000, start=step.reached)
            assert found_in(rest) == found_in(steps[index + 1 :])


def test_a_large_file_that_was_gzipped_whole_comes_in_small_steps(folder):
    records = [response(f"/{n}", b"<p>%d</p>" % n + b" " * 300_000) for n in range(40)]

    steps = steps_of(saved(folder, gzipped([b"".join(records)], level=1)), 10**6)

    assert [len(step.outcome.stored) for step in steps] == [1] * 40 + [0]


def test_only_a_few_ranges_are_read_ahead_of_a_consumer_that_waits(folder):
    async def take_one(engine):
        steps = first_pass(saved(folder, FILES["plain"]), 100, engine)
        await anext(steps)
        await asyncio.sleep(0.1)
        await steps.aclose()

    with Threads(1) as engine:
        asyncio.run(take_one(engine))

    assert engine.submitted <= 4 * engine.count < len(FILES["plain"]) / 100
