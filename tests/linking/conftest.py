import pytest

from harvester.workers import WorkerPool


@pytest.fixture(scope="session")
def pool():
    with WorkerPool(1) as pool:
        yield pool
