import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

PROGRAMS = Path(sys.executable).parent


@pytest.fixture
def replay(run_harvester):
    """Run `harvester replay`; returns its summary, with `exit` and `stderr` added."""

    def run(*arguments, env=None):
        result = run_harvester("replay", *arguments, "--format", "jsonl", env=env)
        summary = json.loads(result.stdout or "{}")
        return summary | {"exit": result.returncode, "stderr": result.stderr}

    return run


@pytest.fixture
def start(tmp_path):
    """Start one of the environment's programs; whatever still runs is killed afterwards."""
    processes = []

    def start(program, *arguments, env=None, cwd=tmp_path):
        process = subprocess.Popen(
            [PROGRAMS / program, *map(str, arguments)],
            cwd=cwd,
            env=os.environ | (env or {}),
            stdout=subprocess.DEVNULL,
            stderr=(tmp_path / f"{program}-{len(processes)}.log").open("w"),
        )
        processes.append(process)
        return process

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def faults(tmp_path):
    return Faults(tmp_path / "faults")


class Faults:
    """Makes processes misbehave: fresh ones with `env`, and forked ones with `forked_env`."""

    def __init__(self, folder):
        folder.mkdir()
        self.folder = folder
        path = [str(Path(__file__).parent / "faults"), os.environ.get("PYTHONPATH")]
        self.forked_env = {"FAULTS": str(folder)}
        self.env = self.forked_env | {"PYTHONPATH": os.pathsep.join(filter(None, path))}

    def wait_until_held(self, replay):
        """The id of the parent of the worker process that is being held."""
        return int(wait_for(self.folder / "held", replay))

    def release(self):
        (self.folder / "released").touch()


def wait_for(path, process):
    while not (path.exists() and path.read_text()):
        assert process.poll() is None, f"the process ended before {path} appeared"
        time.sleep(0.05)
    return path.read_text()
