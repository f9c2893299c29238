from pathlib import Path

import pytest

UNLEARNT = Path(__file__).with_name("unlearnt.txt").read_text("utf-8").splitlines()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.removeprefix("tests/pages/") in UNLEARNT:
            item.add_marker(pytest.mark.xfail(reason="the network has not learnt this yet"))
