"""The main program of one process in a `WorkerPool`."""

import contextlib
import gc
import math
import resource
import signal
import sys
from multiprocessing.connection import Connection
from typing import Any

from harvester.core.cycle_collector import collect_rarely

_GRACE_SECONDS = 5


def serve(connection: Connection, memory_mb: int) -> None:
    with contextlib.suppress(ValueError):  # A stricter limit is already in force.
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))
    with contextlib.suppress(EOFError, OSError):  # The parent has gone.
        while True:
            connection.send(_run_next_task(connection, memory_mb))
            gc.collect(0)  # A cycle may hold a whole document.


def _run_next_task(connection: Connection, memory_mb: int) -> tuple[Any, Any]:
    """(failure, None) or (None, result)."""
    function, arguments, timeout = connection.recv()
    # Should the parent be killed meanwhile, the alarm still ends a task that hangs.
    signal.alarm(math.ceil(timeout) + _GRACE_SECONDS)
    try:
        return None, function(*arguments)
    except MemoryError:
        return ("memory", f"needs more than {memory_mb} MB of memory"), None
    except OSError as error:
        return error, None
    except Exception as error:
        return ("error", f"{type(error).__name__}: {error}"), None
    finally:
        signal.alarm(0)


if __name__ == "__main__":
    collect_rarely()
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
