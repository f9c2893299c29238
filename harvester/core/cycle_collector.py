"""Python's cycle collector, set for a program that imports much and makes few cycles."""

import atexit
import gc

# At the default of 700, collecting took a sixth of start-up and a tenth of a worker's time.
_OBJECTS_PER_COLLECTION = 20_000


def collect_rarely() -> None:
    """For our own processes only: a library leaves this choice to the program that uses it."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    # Otherwise the interpreter walks through every module once more as it ends.
    atexit.register(gc.freeze)
