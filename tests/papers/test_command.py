import json
import os

from lxml import etree

from tests.support.papers import TITLE, whole_paper


def test_jsonl_has_a_line_for_every_file_in_order(run_harvester, tmp_path):
    (tmp_path / "good.pdf").write_bytes(whole_paper())
    (tmp_path / "empty.pdf").touch()
    result = run_harvester("extract", "empty.pdf", "./good.pdf", "--format", "jsonl", "--text")
    bad, good = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 1
    assert result.stderr == "harvester: empty.pdf: the file is empty\n"
    assert (bad["status"], bad["is_paper"]) == ("empty", False)
    assert (good["source"], good["error"], good["title"]) == ("./good.pdf", None, TITLE)
    assert good["authors"][0]["email"] == "quill@example.edu"
    assert good["sections"][0] == {"number": "1", "title": "Introduction", "level": 1}
    assert good["references"][1]["custom"]["contexts"][0].startswith("Walls have been counted")
    assert good["text"].startswith(TITLE)


def test_readable_output(run_harvester, tmp_path):
    (tmp_path / "good.pdf").write_bytes(whole_paper())
    result = run_harvester("extract", "-f", "good.pdf", "--header-only")
    assert result.returncode == 0
    assert f"Title      {TITLE}" in result.stdout
    assert "References" not in result.stdout


def test_folder_to_xml_with_a_log(run_harvester, tmp_path):
    (tmp_path / "in" / "more").mkdir(parents=True)
    (tmp_path / "in" / "moss.pdf").write_bytes(whole_paper())
    (tmp_path / "in" / "more" / "moss.pdf").touch()
    (tmp_path / "in" / "notes.json").write_text("{}")
    assert run_harvester("extract", "-d", "in", "-o", "xml", "-l", "logs").returncode == 1
    assert etree.parse(tmp_path / "xml" / "moss.xml").findtext("error") == "the file is empty"
    publication = etree.parse(tmp_path / "xml" / "moss-2.xml").find("publication")
    assert publication.findtext("title") == TITLE
    assert publication.xpath("author/middle_name/text()") == ["J."]
    assert publication.xpath("keyword/keyword/text()") == ["moss", "urban walls", "mortar"]
    assert publication.findtext("citation[2]/cited_publication_title") == "Counting green squares"
    assert all(0 <= int(value) <= 100 for value in publication.xpath("//@credibility"))
    log = (tmp_path / "logs" / "extract.log").read_text().splitlines()
    assert [line.split("\t")[2] for line in log] == ["empty", "ok"]


def test_file_that_hangs_costs_only_itself(run_harvester, tmp_path):
    os.mkfifo(tmp_path / "hangs.pdf")
    (tmp_path / "good.pdf").write_bytes(whole_paper())
    (tmp_path / "harvester.toml").write_text("workers = 1\n[papers]\ntimeout = 5\n")
    result = run_harvester("extract", "hangs.pdf", "good.pdf", "--format", "jsonl")
    assert [json.loads(line)["status"] for line in result.stdout.splitlines()] == ["aborted", "ok"]


def test_wrong_usage(run_harvester, tmp_path):
    assert run_harvester("extract").returncode == 2
    assert run_harvester("extract", "-d", "absent").returncode == 2
    assert "no documents" in run_harvester("extract", "-d", ".").stderr
