"""InvenioRDM with OpenSearch, Redis and PostgreSQL, all on loopback, with throw-away data."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support import postgresql

SERVICES = ("opensearch=3.5", "redis-server", "postgresql")
# A newer passlib breaks the import, and a newer setuptools lacks pkg_resources.
PACKAGES = ("invenio-app-rdm[opensearch2]==14.0.5", "setuptools<80", "passlib==1.7.4")
_START_SECONDS = 900
# OpenSearch refuses to run as root.
_SEARCH_USER = "nobody" if os.geteuid() == 0 else None


def install(folder):
    if not (folder / "services/bin/opensearch").exists():
        conda = shutil.which("micromamba") or sys.exit("micromamba is needed, and is not installed")
        channel = ("--override-channels", "--channel", "conda-forge")
        create = [conda, "create", "--yes", "--quiet", "--prefix", folder / "services"]
        subprocess.run([*create, *channel, *SERVICES], check=True)
    (folder / "services/libexec/opensearch/plugins").mkdir(exist_ok=True)
    if not (folder / "venv/bin/invenio").exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        subprocess.run([folder / "venv/bin/pip", "install", "--quiet", *PACKAGES], check=True)


@contextmanager
def running_stack(folder):
    """Yields the server's `url`, a `token`, and the `community` that the token's user owns."""
    programs = folder / "services/bin"
    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        data.chmod(0o755)
        search, redis, web = _free_ports(3)

        def start(name, port, command, **options):
            log = folder / f"{name}.log"
            print(f"Starting {name}; its log is {log}", file=sys.stderr)
            stack.enter_context(_running(command, port, log, cwd=data, **options))

        start("redis", redis, [programs / "redis-server", "--bind", "127.0.0.1", "--port", redis])
        environment = _search_environment(folder, data / "search", search)
        start("opensearch", search, [programs / "opensearch"], env=environment, user=_SEARCH_USER)
        database = stack.enter_context(postgresql.running_server(programs))
        url = f"http://127.0.0.1:{web}"
        settings = _invenio_environment(url, database, search, f"redis://127.0.0.1:{redis}", data)
        command = [folder / "venv/bin/python", "-P", Path(__file__).with_name("instance.py"), web]
        start("invenio", web, command, env=os.environ | settings)
        yield {"url": url, **json.loads((data / "access.json").read_text())}


def _search_environment(folder, data, port):
    config = shutil.copytree(folder / "services/libexec/opensearch/config", data / "config")
    settings = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": 0,
        "path.data": data / "indexes",
        "path.logs": data / "logs",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    (config / "opensearch.yml").write_text("".join(f"{k}: {v}\n" for k, v in settings.items()))
    # Those left out write into the installation, which the server's user may not own.
    options = (config / "jvm.options").read_text().splitlines(keepends=True)
    (config / "jvm.options").write_text("".join(line for line in options if "logs/" not in line))
    for path in (data, *data.rglob("*")) if _SEARCH_USER else ():
        shutil.chown(path, _SEARCH_USER)
    return {
        "PATH": os.environ["PATH"],
        "OPENSEARCH_JAVA_HOME": str(folder / "services/lib/jvm"),
        "OPENSEARCH_JAVA_OPTS": "-XX:TieredStopAtLevel=1",
        "OPENSEARCH_PATH_CONF": str(config),
        "OPENSEARCH_TMPDIR": str(data),
    }


def _invenio_environment(url, database, search_port, redis, data):
    """InvenioRDM reads each INVENIO_* variable as a Python literal, or else as a string."""
    settings = {
        "INSTANCE_PATH": data,
        "SECRET_KEY": f"key-{secrets.token_hex()}",
        "SITE_UI_URL": url,
        "SITE_API_URL": f"{url}/api",
        "SQLALCHEMY_DATABASE_URI": f"{database}/postgres",
        "SEARCH_HOSTS": [{"host": "127.0.0.1", "port": search_port}],
        "SEARCH_CLIENT_CONFIG": {"timeout": 300},
        "CACHE_REDIS_URL": f"{redis}/0",
        "ACCOUNTS_SESSION_REDIS_URL": f"{redis}/1",
        "CELERY_RESULT_BACKEND": f"{redis}/2",
        "RATELIMIT_STORAGE_URI": f"{redis}/3",
        "COMMUNITIES_IDENTITIES_CACHE_REDIS_URL": f"{redis}/4",
        "IIIF_CACHE_REDIS_URL": f"{redis}/0",
        "BROKER_URL": f"{redis}/5",
        "CELERY_BROKER_URL": f"{redis}/5",
        "CELERY_TASK_ALWAYS_EAGER": True,
        "APP_DEFAULT_SECURE_HEADERS": {"force_https": False},
    }
    return {f"INVENIO_{name}": str(value) for name, value in settings.items()}


def _free_ports(count):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


@contextmanager
def _running(command, port, log, **options):
    with log.open("wb") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options)
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{command[0]} did not start; see {log}")
            time.sleep(0.5)
        yield
    finally:
        process.terminate()
        process.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
