"""The process from which `forked` takes its children. It ends with its standard input."""

import atexit
import fcntl
import gc
import importlib
import os
import pickle
import pkgutil
import runpy
import select
import socket
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from scrapy.settings.default_settings import EXTENSIONS_BASE
from scrapy.utils.misc import load_object

from citation_styles.text.language import language_of
from extractor import extract_page, extract_paper
from harvester.catalogue.matching.dictionaries import is_word
from harvester.catalogue.store.database import Catalogue
from harvester.core import stages
from harvester.core.config.model import Config
from harvester.core.workers import pool
from tests.support import forked, shortcuts
from tests.support.deliveries import Library
from tests.support.harvests import SITE, see_list
from tests.support.small_list import ENTRIES, publication_page
from tests.support.university import WORKS
from tests.support.university.papers import render_pdf

_NOT_PRELOADED = ("__main__", "workers.process", "migrations.", "harvester.web.")
_SCRAPYS = [f"scrapy.{part}" for part in ("commands", "downloadermiddlewares", "spidermiddlewares")]
_SPARE_DESCRIPTORS = 200
_child = SimpleNamespace(status=None)


def _import_all():
    for package in map(
        importlib.import_module, ("citation_styles", "extractor", "harvester", *_SCRAPYS)
    ):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not any(part in module.name for part in _NOT_PRELOADED):
                importlib.import_module(module.name)
    for name in EXTENSIONS_BASE:
        load_object(name)
    for name in ("scrapy.cmdline", "psycopg", "sqlalchemy.dialects.postgresql.psycopg"):
        importlib.import_module(name)


def _read_the_usual_papers():
    """Dozens of tests harvest the same university, whose papers need reading only once."""
    options = Config().papers.options()
    bodies = (render_pdf(work) for work in WORKS if work.pdf_path)
    papers = {(body, options): pickle.dumps(extract_paper(body, options)) for body in bodies}

    def extract(*arguments):
        known = papers.get(arguments)
        return pickle.loads(known) if known else extract_paper(*arguments)

    stages.extract_paper = extract


def _warm_up():
    """A small night's work loads the models, and compiles the patterns and the SQL."""
    language_of("Mikroplastik")
    is_word("Mikroplastik")
    _read_the_usual_papers()
    records = extract_page(publication_page(ENTRIES).encode(), SITE)
    with TemporaryDirectory() as folder, Catalogue.open(f"{folder}/a.db", create=True) as catalogue:
        library = Library(catalogue, Path(folder))
        library.add_with_file()
        for night in range(2):
            see_list(catalogue, "/", records[night:], night)
        library.deliver()


def _start_worker(command, *, pass_fds, env, **_):
    """Stands in for the Popen of a `WorkerPool`."""
    _, _, module, *arguments = command
    with Path(os.devnull).open("r+") as null:
        files = {0: null.fileno(), 1: null.fileno(), 2: 2} | {fd: fd for fd in pass_fds}
        return forked.Child(module, arguments, Path.cwd(), env, files)


def _serve(listener):
    """Returns only in a child, with the line to its client."""
    lines = {}
    while True:
        ready, _, _ = select.select([listener, sys.stdin], [], [], 0.01 if lines else None)
        if sys.stdin in ready:
            sys.exit()
        if ready:
            line, _ = listener.accept()
            if not (pid := os.fork()):
                for other in (listener, *lines.values()):
                    other.close()
                return line
            lines[pid] = Connection(line.detach())
        while lines and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            with suppress(OSError), lines.pop(ended[0]) as client:
                client.send(os.waitstatus_to_exitcode(ended[1]))


def _become(line):
    """Take on what the client asks for. Returns the module to run."""
    os.setpgid(0, 0)
    _, received, _, _ = socket.recv_fds(line, 1, 8)
    with Connection(line.detach()) as client:
        module, sys.argv[1:], cwd, env, numbers = client.recv()
        client.send(os.getpid())
    spares = [fcntl.fcntl(fd, fcntl.F_DUPFD, _SPARE_DESCRIPTORS) for fd in received]
    for fd in received:
        os.close(fd)
    for spare, number in zip(spares, numbers, strict=True):
        os.dup2(spare, number)
        os.close(spare)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    return module


def _leave():
    """Runs after the program's own exit handlers, and spares the dismantling of all modules."""
    if _child.status is not None:
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        os._exit(_child.status)


def main():
    atexit.register(_leave)
    listener = socket.socket(fileno=int(sys.argv[1]))
    forked.server_address = listener.getsockname()
    gc.disable()
    shortcuts.install()
    _import_all()
    _warm_up()
    pool.subprocess = SimpleNamespace(**vars(subprocess) | {"Popen": _start_worker})
    gc.freeze()
    gc.enable()
    module = _become(_serve(listener))
    if "FAULTS" in os.environ:
        importlib.import_module("tests.replay.faults.planted_faults").plant([module])
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as exit_:
        if isinstance(exit_.code, int | None):
            _child.status = exit_.code or 0
        raise
    _child.status = 0


if __name__ == "__main__":
    main()
