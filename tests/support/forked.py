"""Running a program in a process of its own without paying for its imports each time."""

import multiprocessing
import os
import runpy
import signal
import sys
from tempfile import NamedTemporaryFile

_PRELOADED = [
    "harvester.cli",
    "harvester.spiders.launching",
    "harvester.spiders.uni",
    "harvester.spiders.warc",
    "scrapy.cmdline",
    "pytest",
]
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(_PRELOADED)


class Forked:
    """Like a Popen of `python -m module`. What is read at import time does not see `env`."""

    def __init__(self, module, arguments, cwd, env):
        self._outputs = [NamedTemporaryFile("w+", encoding="utf-8") for _ in range(2)]  # noqa: SIM115
        paths = [output.name for output in self._outputs]
        self._process = _CONTEXT.Process(target=_run, args=(module, arguments, cwd, env, paths))
        self._process.start()
        self.pid = self._process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._process.join()
        for output in self._outputs:
            output.close()

    def poll(self):
        return self._process.exitcode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def communicate(self, timeout):
        self._process.join(timeout)
        stdout, stderr = (output.read() for output in self._outputs)
        assert self.poll() is not None, f"not finished after {timeout} seconds: {stderr}"
        return stdout, stderr


def _run(module, arguments, cwd, env, paths):
    for stream, path in zip((sys.stdout, sys.stderr), paths, strict=True):
        os.dup2(os.open(path, os.O_WRONLY), stream.fileno())
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)
