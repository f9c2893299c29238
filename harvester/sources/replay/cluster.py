"""Running a replay's tasks on a Dask cluster."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from harvester.core.errors import HarvesterError, MissingExtraError, UsageError
from harvester.core.workers.pool import WorkerError, WorkerPool

Result = TypeVar("Result")

_RECOUNT_SECONDS = 10
_per_thread = threading.local()


class Cluster:
    """Like a WorkerPool. The tasks of a Dask worker that dies run again on another."""

    def __init__(self, address: str, timeout: float, memory_mb: int, wait_seconds: float) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise MissingExtraError("--scheduler", "dask") from None
        self._address = address
        self._limits = (timeout, memory_mb)
        # Its errors reach the user as ours, in one line.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client: Any = Client(address, timeout=wait_seconds, set_as_default=False)  # type: ignore[no-untyped-call]
        except ValueError as error:
            raise UsageError(f"{address}: {error}") from None
        except OSError:
            raise HarvesterError(f"{address}: no Dask scheduler answers there") from None
        try:
            self._client.wait_for_workers(1, timeout=wait_seconds)
        except TimeoutError:
            self.close()
            raise HarvesterError(f"{address}: the scheduler has no workers") from None
        self._threads = 1
        self._recount_at = 0.0

    @property
    def count(self) -> int:
        """The cluster's threads. Workers come and go, so it is asked again now and then."""
        if time.monotonic() >= self._recount_at:
            self._recount_at = time.monotonic() + _RECOUNT_SECONDS
            try:
                self._threads = max(1, sum(self._client.nthreads().values()))
            except Exception as error:
                raise self._lost() from error
        return self._threads

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        result: Future[Result] = Future()
        try:
            remote = self._client.submit(
                _run_isolated, _Opaque(function, arguments), *self._limits, pure=False
            )
        except Exception as error:
            raise self._lost() from error
        remote.add_done_callback(lambda _: self._hand_over(remote, result))
        return result

    def close(self) -> None:
        self._client.close()

    def _hand_over(self, remote: Any, result: Future[Any]) -> None:
        from distributed import KilledWorker

        if not result.set_running_or_notify_cancel():
            return
        try:
            result.set_result(remote.result())
        except KilledWorker:
            result.set_exception(WorkerError("crashed", "several Dask workers died of it"))
        except BaseException as error:
            result.set_exception(self._lost() if remote.cancelled() else error)

    def _lost(self) -> HarvesterError:
        return HarvesterError(f"{self._address}: lost the scheduler; the same command resumes")


class _Opaque:
    """Keeps Dask from looking into a task's arguments for graphs and futures."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.function = function
        self.arguments = arguments


def _run_isolated(task: _Opaque, timeout: float, memory_mb: int) -> Any:
    """Dask cannot stop a thread that hangs, so each of its threads keeps a process of ours."""
    if getattr(_per_thread, "memory_mb", None) != memory_mb:
        if hasattr(_per_thread, "pool"):
            _per_thread.pool.close()
        _per_thread.pool, _per_thread.memory_mb = WorkerPool(1, timeout, memory_mb), memory_mb
    return _per_thread.pool.submit(task.function, *task.arguments, timeout=timeout).result()
