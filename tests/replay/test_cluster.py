"""A real Dask scheduler with two worker processes, and an S3 server, all on loopback."""

import json
import socket

import pytest

from tests.replay.conftest import wait_for
from tests.replay.harvests import PAPERS, archive, contents, pdf_of
from tests.support.archives import saved, zipped
from tests.support.s3 import BUCKET, running_s3

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture(scope="module")
def s3():
    with running_s3() as server:
        yield server


@pytest.fixture
def cluster(tmp_path, start, faults, s3):
    """The scheduler's address, and the workers by process id. Each has a folder of its own."""
    scheduler = start("dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", "at.json")
    address = json.loads(wait_for(tmp_path / "at.json", scheduler))["address"]
    workers = {}
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        arguments = ("worker", address, *LOOPBACK, "--nthreads", 1, "--no-nanny")
        worker = start("dask", *arguments, env=faults.env | s3.environment, cwd=tmp_path / name)
        workers[worker.pid] = worker
    return address, workers


def test_a_cluster_that_loses_a_worker_gives_the_works_of_a_local_run_if_files_are_shared(
    tmp_path, start, replay, faults, s3, cluster
):
    address, workers = cluster
    data = archive(["", "", "hold", ""])
    s3.filesystem.pipe_file(f"{BUCKET}/warcs/crawl.wacz", zipped({"archive/a.warc.gz": data}))
    settings = f'files = "s3://{BUCKET}/files"\n[replay]\nrange_mb = 0.004\nscheduler_timeout = 120'
    (tmp_path / "cluster.toml").write_text(settings)

    process = start(
        "harvester",
        *("replay", f"s3://{BUCKET}/warcs", "--scheduler", address, "--config", "cluster.toml"),
        env=s3.environment,
    )
    workers[faults.wait_until_held(process)].kill()
    faults.release()

    assert process.wait() == 0
    assert not (tmp_path / "files").exists()
    stored = {s3.filesystem.cat_file(name) for name in s3.filesystem.find(f"{BUCKET}/files")}
    assert len(stored) == 4
    assert pdf_of(PAPERS[0]) in stored
    assert replay(saved(tmp_path, data), "--db", "local.db")["works"] == 4
    assert contents(tmp_path / "catalogue.db") == contents(tmp_path / "local.db")

    (tmp_path / "harvester.toml").write_text("[replay]\nscheduler_timeout = 120")
    path = saved(tmp_path, archive(["unshared"] * 4))
    unshared = replay(path, "--scheduler", address, "--db", "unshared.db")
    assert (unshared["exit"], unshared["complete"], unshared["works"]) == (1, False, 0)
    assert "the workers do not share this folder" in unshared["stderr"]


def test_a_missing_object_and_an_absent_scheduler_are_one_line_each(tmp_path, replay, s3):
    (tmp_path / "harvester.toml").write_text("[replay]\nscheduler_timeout = 0.5\n")
    s3.filesystem.pipe_file(f"{BUCKET}/other/a.warc.gz", archive())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"

        locations = (f"s3://{BUCKET}/gone.warc.gz", f"s3://{BUCKET}/other/*.gz")
        summary = replay(*locations, "--scheduler", address, env=s3.environment)

    missing, absent = summary["stderr"].splitlines()
    assert missing == f"harvester: s3://{BUCKET}/gone.warc.gz: no such file or folder"
    assert absent.endswith(f"{address}: no Dask scheduler answers there")
    assert summary["exit"] == 1
