import pytest

from harvester.core.workers.pool import WorkerPool


@pytest.fixture(scope="session")
def pool():
    with WorkerPool(1) as pool:
        yield pool
