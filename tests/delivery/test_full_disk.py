"""/dev/full is a device on which every write finds no space left."""

import subprocess
import sys
from pathlib import Path

import pytest

from harvester.delivery.targets.bag import BagFolder

FULL = Path("/dev/full")
pytestmark = pytest.mark.skipif(not FULL.exists(), reason="there is no /dev/full")


def test_a_full_outbox_gives_one_line_and_loses_nothing(library, monkeypatch, caplog):
    library.add_several(3)
    write = BagFolder.write

    def write_to_full_disk(self, deposit, folder):
        (folder / "bag-info.txt").symlink_to(FULL)
        write(self, deposit, folder)

    with monkeypatch.context() as patch:
        patch.setattr(BagFolder, "write", write_to_full_disk)
        target = library.deliver().targets[0]
    assert (target.error, caplog.text) == (f"{library.outbox}: No space left on device", "")
    assert list(library.outbox.iterdir()) == []
    assert library.deliver().delivered == 3


@pytest.mark.parametrize("command", [["export"], ["nightly", "--no-harvest"]])
def test_output_that_finds_no_space_gives_one_line(library, command):
    library.add()
    with FULL.open("w") as output:
        result = subprocess.run(
            [sys.executable, "-m", "harvester", *command],
            cwd=library.folder,
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    assert (result.returncode, result.stderr) == (1, "harvester: No space left on device\n")
