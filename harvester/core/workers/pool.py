"""A bounded pool of processes that can be killed.

Native parsers can hang or crash where no in-process timeout reaches them, so every task runs
in a process that is replaced when it overruns or dies. Only that task fails.
"""

import contextlib
import os
import queue
import signal
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, Self, TypeVar

Result = TypeVar("Result")
Argument = TypeVar("Argument")

_SINGLE_THREADED = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1"}


class WorkerError(Exception):
    """A task gave no result. `status` is "timeout", "memory", "crashed" or "error"."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(status, reason)
        self.status = status
        self.reason = reason

    def __str__(self) -> str:
        return self.reason


class _Task(NamedTuple):
    future: Future[Any]
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    timeout: float


class _Worker:
    def __init__(self, memory_mb: int) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-Pm",
                    "harvester.core.workers.process",
                    str(theirs.fileno()),
                    str(memory_mb),
                ],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=os.environ | _SINGLE_THREADED | {"PYTHONPATH": os.pathsep.join(sys.path)},
                # Ctrl-C is for the parent alone, and a kill reaches the worker's own children.
                start_new_session=True,
            )
        self._connection = Connection(ours.detach())

    def run(self, task: _Task) -> Any:
        try:
            self._connection.send((task.function, task.arguments, task.timeout))
            if not self._connection.poll(task.timeout):
                raise WorkerError("timeout", f"not finished after {task.timeout:g} seconds")
            failure, result = self._connection.recv()
        except (EOFError, OSError):
            raise WorkerError("crashed", "the worker process crashed") from None
        if isinstance(failure, OSError):
            raise failure
        if failure:
            raise WorkerError(*failure)
        return result

    def kill(self) -> None:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._connection.close()


class WorkerPool:
    """Runs importable functions on picklable arguments. Processes start when first needed.

    A future fails with WorkerError, or with the task's own OSError: a full disk is the fault
    of the machine, not of the input.
    """

    def __init__(self, count: int, timeout: float = 120, memory_mb: int = 2048) -> None:
        self.count = count
        self._timeout = timeout
        self._memory_mb = memory_mb
        self._tasks: queue.SimpleQueue[_Task | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._workers: set[_Worker] = set()
        self._unfinished = 0
        self._closed = False
        self._lock = threading.Lock()

    def submit(
        self, function: Callable[..., Result], *arguments: Any, timeout: float | None = None
    ) -> Future[Result]:
        future: Future[Result] = Future()
        with self._lock:
            if self._closed:
                raise RuntimeError("the worker pool is closed")
            self._unfinished += 1
            if len(self._threads) < min(self.count, self._unfinished):
                self._threads.append(threading.Thread(target=self._serve, daemon=True))
                self._threads[-1].start()
            self._tasks.put(_Task(future, function, arguments, timeout or self._timeout))
        return future

    def submit_each(
        self, function: Callable[..., Result], inputs: Iterable[Argument], *shared: Any
    ) -> Iterator[tuple[Argument, Future[Result]]]:
        """Each input with the future of `function(input, *shared)`, in order, a few ahead."""
        ahead: deque[tuple[Argument, Future[Result]]] = deque()
        for argument in inputs:
            ahead.append((argument, self.submit(function, argument, *shared)))
            if len(ahead) > 4 * self.count:
                yield ahead.popleft()
        yield from ahead

    def close(self) -> None:
        """Cancel what waits and kill what runs."""
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.kill()
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self) -> None:
        worker: _Worker | None = None
        while task := self._tasks.get():
            if self._closed:
                task.future.cancel()
            if not task.future.set_running_or_notify_cancel():
                self._count_finished()
                continue
            try:
                worker = worker or self._start_worker()
                result = worker.run(task)
            except Exception as error:
                if worker and getattr(error, "status", "error") != "error":
                    self._retire(worker)
                    worker = None
                self._count_finished()
                task.future.set_exception(error)
            else:
                self._count_finished()
                task.future.set_result(result)
        if worker:
            self._retire(worker)

    def _count_finished(self) -> None:
        with self._lock:
            self._unfinished -= 1

    def _start_worker(self) -> _Worker:
        worker = _Worker(self._memory_mb)
        with self._lock:
            self._workers.add(worker)
            if self._closed:
                worker.kill()
        return worker

    def _retire(self, worker: _Worker) -> None:
        with self._lock:
            self._workers.discard(worker)
        worker.close()
