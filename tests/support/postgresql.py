"""A throw-away PostgreSQL server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg

from harvester.catalogue.migrations import FORMAT_VERSIONS
from harvester.catalogue.schema import whole_schema

_IS_ROOT = os.geteuid() == 0


def find_programs():
    """The folder of initdb and pg_ctl, which Debian keeps off the PATH; or None."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = installed[-1] if installed else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


@contextmanager
def running_server(programs):
    """Yields the server's URL, without a database name."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        # PostgreSQL refuses to run as root.
        user = "nobody" if _IS_ROOT else None
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        run("initdb", "-U", "harvester", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "-N")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off -c shared_buffers=32MB"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            yield f"postgresql://harvester@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")


@contextmanager
def empty_database(server_url):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server_url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{server_url}/{name}"
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def clear_catalogue(url):
    """Several times as quick as a new database."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid();"
            "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S';"
            f"UPDATE alembic_version SET version_num = '{FORMAT_VERSIONS[-1]}';"
            + "".join(f"DELETE FROM {t.name};" for t in reversed(whole_schema().sorted_tables))
        )
