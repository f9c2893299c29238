import json

import pytest

from citation_styles.formats import read_records

BIBTEX = """\
@article{a, author = {M{\\"u}ller, J{\\"o}rg}, title = {Sediment transport in tidal creeks},
  journal = {Journal of Coastal Morphology}, year = 2011, volume = 12}
@inproceedings{b, author = {M{\\"u}ller, J.}, title = {Sediment transport in tidal creeks},
  booktitle = {Workshop on Estuary Dynamics}, year = 2009}
@misc{c, author = {Okonedo, Ada}, title = {Wading birds of the northern marsh at dusk}, year = 2015}
@misc{d, author = {Okonedo, Ada}, title = {Wading birds of the northern marsh at dawn}, year = 2015}
"""
RIS = """\
TY  - JOUR
ID  - a
AU  - Mueller, J.
TI  - SEDIMENT TRANSPORT IN TIDAL CREEKS
JO  - J. Coast. Morphol.
PY  - 2011
SP  - 101
EP  - 118
ER  -
"""


@pytest.fixture(autouse=True)
def _files(tmp_path):
    (tmp_path / "one.bib").write_text(BIBTEX, "utf-8")
    (tmp_path / "two.ris").write_text(RIS, "utf-8")


def works(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_files_of_different_formats_are_merged(run_harvester):
    result = run_harvester("dedupe", "one.bib", "two.ris", "--format", "jsonl")
    assert (result.returncode, result.stderr) == (0, "")
    article, conference, dusk, _ = works(result)
    assert article["custom"]["members"] == ["one.bib:a", "two.ris:a"]
    assert article["author"] == [{"family": "Müller", "given": "Jörg"}]
    assert (article["title"], article["page"]) == ("Sediment transport in tidal creeks", "101-118")
    assert article["custom"]["origins"]["pages"] == "two.ris:a"
    assert conference["custom"]["versions"] == [{"id": "one.bib:a", "reason": "other-kind"}]
    assert dusk["custom"]["doubtful"] == [{"id": "d", "reason": "similar-title"}]


def test_the_text_report_explains_itself(run_harvester):
    report = run_harvester("dedupe", "one.bib", "two.ris").stdout
    assert "Merged: Müller (2011). Sediment transport in tidal creeks" in report
    assert "Doubtful, not merged: The titles differ in a few words." in report
    assert report.endswith("Records: 5. Works: 4. Doubtful pairs: 1. Pairs of versions: 1.\n")


@pytest.mark.parametrize("name", ["bibtex", "ris", "csv"])
def test_the_result_can_be_written_in_an_export_format(run_harvester, name):
    result = run_harvester("dedupe", "one.bib", "two.ris", "--format", name)
    assert [record.year for record in read_records(result.stdout)] == [2011, 2009, 2015, 2015]


def test_bad_input_is_reported_and_the_rest_is_read(run_harvester, tmp_path):
    (tmp_path / "list.jsonl").write_text('{"title": "Dunes"}\n{"title": \n{"title": "Dikes"}\n')
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.4")
    result = run_harvester("dedupe", "gone.bib", "scan.pdf", "list.jsonl", "--format", "jsonl")
    assert result.returncode == 1
    assert [work["id"] for work in works(result)] == ["list.jsonl:#1", "list.jsonl:#3"]
    for place in "gone.bib: ", "scan.pdf: this is a PDF", "list.jsonl: line 2":
        assert place in result.stderr


def test_an_empty_file_is_reported(run_harvester, tmp_path):
    (tmp_path / "failed.bib").touch()
    result = run_harvester("dedupe", "failed.bib")
    assert result.returncode == 1
    assert "failed.bib: the file holds no entries" in result.stderr


def test_a_key_used_twice_in_a_file_gives_two_ids(run_harvester, tmp_path):
    (tmp_path / "twice.bib").write_text("@misc{k, title={Dunes}}\n@misc{k, title={Dikes}}\n")
    result = run_harvester("dedupe", "twice.bib", "--format", "jsonl")
    assert [work["id"] for work in works(result)] == ["twice.bib:k#1", "twice.bib:k#2"]


def test_an_unknown_format_is_a_usage_error(run_harvester):
    result = run_harvester("dedupe", "one.bib", "--format", "docx")
    assert (result.returncode, result.stdout) == (2, "")
    assert "unknown format 'docx'" in result.stderr
