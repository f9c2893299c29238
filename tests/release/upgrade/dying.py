"""Opens a catalogue, and kills itself before the statement of that number, or the commit."""

import itertools
import os
import signal
import sys

from sqlalchemy import Engine, event

from harvester.catalogue.store.database import Catalogue

location, last = sys.argv[1:]
numbers = itertools.count()


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


if last == "commit":
    event.listen(Engine, "commit", die)
else:
    event.listen(Engine, "before_cursor_execute", lambda *_: next(numbers) == int(last) and die())
Catalogue.open(location)
