import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated_from_the_users_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("HARVESTER_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def run_harvester(tmp_path):
    """Run the installed command in the test's own folder; returns the CompletedProcess."""

    def run(*arguments, stdin=None, env=None):
        result = subprocess.run(
            [Path(sys.executable).with_name("harvester"), *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def need_program():
    """The path of a program; skips the test, naming the program, if it is not installed."""

    def find(name):
        return shutil.which(name) or pytest.skip(f"{name} is not installed")

    return find
