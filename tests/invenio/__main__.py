"""Install InvenioRDM into a folder, start it on loopback, and run the checks against it."""

import argparse
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from tests.invenio.stack import install, running_stack


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.invenio", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the 2 GB of programs are kept")
    parser.add_argument("--serve", action="store_true", help="run until interrupted instead")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = arguments.folder.resolve()
    install(folder)
    with running_stack(folder) as access:
        if arguments.serve:
            print(json.dumps(access), flush=True)
            signal.pause()
        # Not named test_*.py, so that a plain `pytest` neither runs nor skips them.
        command = [sys.executable, "-m", "pytest", Path(__file__).with_name("checks.py")]
        return subprocess.call(command, env=os.environ | {"REAL_INVENIO": json.dumps(access)})


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
