import operator
import os
import time
from pathlib import Path

import pytest

from harvester.core.workers.pool import WorkerError, WorkerPool


@pytest.fixture
def pool():
    with WorkerPool(2, timeout=60, memory_mb=300) as pool:
        yield pool


def test_results_come_in_the_order_of_their_inputs(pool):
    results = [(n, future.result()) for n, future in pool.submit_each(operator.mul, range(30), 2)]
    assert results == [(n, 2 * n) for n in range(30)]


@pytest.mark.parametrize(
    ("function", "arguments", "timeout", "status"),
    [
        (time.sleep, [600], 0.5, "timeout"),
        (os.abort, [], None, "crashed"),
        (bytearray, [1 << 30], None, "memory"),
        (operator.truediv, [1, 0], None, "error"),
    ],
)
def test_a_bad_task_costs_only_itself(pool, function, arguments, timeout, status):
    bad = pool.submit(function, *arguments, timeout=timeout)
    good = [pool.submit(abs, -n) for n in range(5)]
    with pytest.raises(WorkerError) as error:
        bad.result()
    assert error.value.status == status
    assert [future.result() for future in good] == list(range(5))
    assert pool.submit(abs, -7).result() == 7


def test_a_fault_of_the_machine_arrives_as_it_is(pool, tmp_path):
    with pytest.raises(FileNotFoundError):
        pool.submit(Path.read_bytes, tmp_path / "absent").result()


def test_closing_ends_the_processes():
    with WorkerPool(1) as pool:
        process_id = pool.submit(os.getpid).result()
        futures = [pool.submit(time.sleep, 600) for _ in range(3)]
    assert all(future.done() for future in futures)
    with pytest.raises(ProcessLookupError):
        os.kill(process_id, 0)
