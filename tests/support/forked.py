"""Running a program in a process of its own, forked from one that has loaded everything."""

import atexit
import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp

ROOT = Path(__file__).parents[2]
# Read when Python starts or a library is imported, which is too early for a forked process.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "SSL_")

server_address = None


def run_module(module, arguments, cwd, env, stdin=None):
    """Like `subprocess.run` of `python -m module`. `env` is added to our own environment."""
    env = env or {}
    if any(name.startswith(_READ_AT_START) for name in env):
        command = [sys.executable, "-Pm", module, *arguments]
        options = {"capture_output": True, "encoding": "utf-8", "input": stdin or ""}
        return subprocess.run(command, cwd=cwd, env=os.environ | env, check=False, **options)
    with Forked(module, arguments, cwd, os.environ | env, stdin) as process:
        return subprocess.CompletedProcess(arguments, process.wait(), *process.communicate(0))


class Child:
    """Like a Popen of `python -m module`. `files` says which of our descriptors become which."""

    def __init__(self, module, arguments, cwd, env, files):
        self.returncode = None
        with socket.socket(socket.AF_UNIX) as line:
            line.connect(running_server())
            socket.send_fds(line, [b"."], list(files.values()))
            self._line = Connection(line.detach())
        self._line.send((module, arguments, str(cwd), dict(env), list(files)))
        self.pid = self._line.recv()

    def wait(self, timeout=None):
        """The exit status, or None if it still runs."""
        if self.returncode is None and self._line.poll(timeout):
            with self._line:
                self.returncode = self._line.recv()
        return self.returncode

    def poll(self):
        return self.wait(0)

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


class Forked(Child):
    """Its output is kept, and it is killed on leaving the block."""

    def __init__(self, module, arguments, cwd, env, stdin=None):
        self._streams = [TemporaryFile("w+", encoding="utf-8") for _ in range(3)]  # noqa: SIM115
        self._streams[0].write(stdin or "")
        self._streams[0].seek(0)
        files = {number: stream.fileno() for number, stream in enumerate(self._streams)}
        super().__init__(module, arguments, cwd, env, files)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.wait()
        for stream in self._streams:
            stream.close()

    def communicate(self, timeout):
        self.wait(timeout)
        for stream in self._streams:
            stream.seek(0)
        _, stdout, stderr = (stream.read() for stream in self._streams)
        assert self.poll() is not None, f"not finished after {timeout} seconds: {stderr}"
        return stdout, stderr


def running_server():
    global server_address
    if server_address:
        return server_address
    folder = mkdtemp()
    atexit.register(shutil.rmtree, folder)
    address = f"{folder}/forks"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        command = [sys.executable, "-m", "tests.support.fork_server", str(listener.fileno())]
        server = subprocess.Popen(
            command, cwd=ROOT, stdin=subprocess.PIPE, pass_fds=[listener.fileno()]
        )
    atexit.register(server.communicate)
    server_address = address
    return address
