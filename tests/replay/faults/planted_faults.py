"""For the processes under test.

No real PDF reliably hangs or crashes the parser, so a worker here does so on a marker in the
file. Every process also notes each use of the network.
"""

import os
import signal
import socket
import sys
import time
from pathlib import Path

FOLDER = Path(os.environ["FAULTS"])


def note_network_use(event, arguments):
    is_connection = event in ("socket.connect", "socket.sendto")
    if (is_connection and arguments[0].family != socket.AF_UNIX) or event == "socket.getaddrinfo":
        with (FOLDER / "network").open("a") as log:
            print(event, arguments, file=log)


def misbehaving(extract_paper):
    def extract(data, options):
        if b"%crash" in data:
            os.kill(os.getpid(), signal.SIGKILL)
        if b"%hang" in data:
            time.sleep(1000)
        while b"%hold" in data and not (FOLDER / "released").exists():
            if not (FOLDER / "held").exists():
                (FOLDER / "held").write_text(str(os.getppid()))
            time.sleep(0.05)
        return extract_paper(data, options)

    return extract


def with_a_disk_of_its_own(put):
    def put_elsewhere(store, data, *naming):
        if b"%unshared" in data:
            store = type(store)(str(FOLDER / "files"))
        return put(store, data, *naming)

    return put_elsewhere


def plant(command):
    sys.addaudithook(note_network_use)
    if "harvester.core.workers.process" in command:
        from harvester.core import stages

        stages.extract_paper = misbehaving(stages.extract_paper)
        stages.FileStore.put = with_a_disk_of_its_own(stages.FileStore.put)
