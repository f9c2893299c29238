import os

import pytest
import rispy

from citation_styles import Record
from tests.support.harvests import record, see_list

DIKES = record("Deichbau und Sturmfluten an der Unterelbe", "Jürgen Müller; Arne Oltrogge")
MARSH = record("Salt marsh growth under rising seas", "Ida Müller-Lund", year=2015)


@pytest.fixture(autouse=True)
def _harvested(catalogue):
    see_list(catalogue, "https://geo.uni.example.edu/a", [DIKES, Record(raw="Müller 2020, s. o.")])
    see_list(catalogue, "https://bio.example.org/b", [MARSH])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], [DIKES, MARSH]),
        (["--year", "2015"], [MARSH]),
        (["--year", "2016-"], [DIKES]),
        (["--author", "mueller"], [DIKES]),
        (["--author", "Müller, Ida"], []),
        (["--author", "%"], []),
        (["--site", "uni.example.edu"], [DIKES]),
        (["--since", "2999-01-01"], []),
    ],
)
def test_filters(run_json, options, expected):
    assert [item["title"] for item in run_json("export", *options)] == [e.title for e in expected]


def test_each_work_leads_back_to_its_evidence(run_json):
    (sighting,) = run_json("export")[0]["custom"]["sightings"]
    assert sighting["url"] == "https://geo.uni.example.edu/a"
    assert (sighting["seen"], sighting["raw"]) == ("2026-03-01T02:00:00+00:00", DIKES.raw)
    assert sighting["warc"] == {"path": "a.warc.gz", "offset": 0, "record_id": "<urn:x>"}


def test_unstructured_hits_are_exported_only_when_asked_for(run_json):
    (hit,) = run_json("export", "--unstructured")
    assert (hit["custom"]["raw"], "title" in hit) == ("Müller 2020, s. o.", False)


def test_the_extension_chooses_the_format(run_harvester, tmp_path):
    assert run_harvester("export", "-o", "Werke ä.RIS").returncode == 0
    entries = rispy.loads((tmp_path / "Werke ä.RIS").read_text("utf-8-sig"))
    assert [entry["title"] for entry in entries] == [DIKES.title, MARSH.title]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--format", "word"], 2, "--format word: choose"),
        (["--year", "last"], 2, "--year last: expected"),
        (["--db", "absent.db"], 1, "absent.db: no such catalogue"),
        (["--db", "notes.txt"], 1, "notes.txt: file is not a database"),
        (["-o", "absent/out.bib"], 1, "absent/out.bib: No such file"),
    ],
)
def test_mistakes_get_one_line(run_harvester, tmp_path, options, status, message):
    (tmp_path / "notes.txt").write_text("These are notes, and not a catalogue at all.")
    result = run_harvester("export", *options)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, message in line) == (status, True), line


def test_a_named_pipe_is_written_to_and_not_replaced(run_harvester, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert run_harvester("export", "--format", "ris", "-o", pipe).returncode == 0
        assert pipe.is_fifo() and DIKES.title.encode() in reader.read()


def test_an_unknown_extension_is_not_taken_for_json(run_harvester, tmp_path):
    result = run_harvester("export", "-o", "works.xlsx")
    assert result.returncode == 2 and "add --format" in result.stderr
    assert not (tmp_path / "works.xlsx").exists()
