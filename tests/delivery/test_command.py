import json

import pytest

from harvester.core.errors import HarvesterError
from harvester.delivery.settling import settle
from tests.support.deliveries import TITLES


def test_listing_and_settling(library, opus, run_harvester):
    lost, _ = library.add(TITLES[0], year=2022), library.add(TITLES[1])
    opus.lose_next_reply = True
    library.deliver()
    listed = run_harvester("deliveries", "--unknown", "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line)["work_id"] for line in listed] == [lost.id]

    settled = run_harvester("deliveries", "settle", lost.id, "--stored", "--remote-id", "doc-1")
    assert settled.returncode == 0 and "delivered" in settled.stdout
    library.decide("correct", lost.id, {"volume": "7"})
    text = run_harvester("deliveries").stdout
    assert "doc-1" in text and "volume corrected to 7" in text and TITLES[1] in text
    report = library.deliver()
    assert (report.delivered, report.failures) == (0, 0)


def test_settling_is_guarded(library, opus):
    work = library.add()
    with pytest.raises(HarvesterError, match="never sent"):
        settle(library.catalogue, work.id, stored=True)
    library.settings["targets"].append({"type": "bagit"})
    library.deliver()
    with pytest.raises(HarvesterError, match="--target: bagit, opus"):
        settle(library.catalogue, work.id, stored=False)
    with pytest.raises(HarvesterError, match="add --again"):
        settle(library.catalogue, work.id, stored=False, target="opus")
    settle(library.catalogue, work.id, stored=False, target="opus", again=True)
    assert [len(target.delivered) for target in library.deliver().targets] == [1, 0]
