import gc
import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import forked

# The cores are taken by pytest's workers, and waiting threads of NumPy's would spin on them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
gc.set_threshold(50_000)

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
    """Run the command in the test's own folder; returns the CompletedProcess."""

    def run(*arguments, stdin=None, env=None):
        result = forked.run_module("harvester", [*map(str, arguments)], tmp_path, env, stdin)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def need_program():
    """The path of a program; skips the test, naming the program, if it is not installed."""

    def find(name):
        return shutil.which(name) or pytest.skip(f"{name} is not installed")

    return find


@pytest.fixture(scope="session")
def _postgresql_server():
    from tests.support import postgresql

    programs = postgresql.find_programs() or pytest.skip("PostgreSQL's initdb is not installed")
    with postgresql.running_server(programs) as url:
        yield url


@pytest.fixture(scope="session")
def _postgresql_catalogue(_postgresql_server):
    from harvester.catalogue.store.database import Catalogue
    from tests.support import postgresql

    with postgresql.empty_database(_postgresql_server) as url:
        Catalogue.open(url).close()
        yield url


@pytest.fixture
def postgresql_url(_postgresql_server, request):
    """An empty database on a real server. For the `catalogue` fixture it has its tables."""
    from tests.support import postgresql

    if "catalogue" in request.fixturenames:
        url = request.getfixturevalue("_postgresql_catalogue")
        postgresql.clear_catalogue(url)
        yield url
    else:
        with postgresql.empty_database(_postgresql_server) as url:
            yield url


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    """An empty catalogue, which is quicker to copy than to create."""
    from harvester.catalogue.store.database import Catalogue

    path = tmp_path_factory.mktemp("template") / "catalogue.db"
    Catalogue.open(path, create=True).close()
    return path


@pytest.fixture(params=["sqlite", "postgresql"])
def catalogue_location(request, tmp_path):
    """What `--db` takes. A test that uses it runs once on each kind of database."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgresql_url")
    if "catalogue" in request.fixturenames:
        shutil.copy(request.getfixturevalue("sqlite_template"), tmp_path)
    return str(tmp_path / "catalogue.db")


@pytest.fixture
def catalogue(catalogue_location):
    from harvester.catalogue.store.database import Catalogue

    with Catalogue.open(catalogue_location, create=True) as catalogue:
        yield catalogue


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="treat a skipped test as failed")


def pytest_configure_node(node):
    node.workerinput["fork_server"] = forked.running_server()


def pytest_configure(config):
    forked.server_address = getattr(config, "workerinput", {}).get("fork_server")


def pytest_collection_finish():
    if "sqlalchemy" in sys.modules:
        from tests.support import shortcuts

        shortcuts.install()
    gc.freeze()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
