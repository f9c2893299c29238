import json

from sickle import Sickle

from tests.support.forked import run_module
from tests.support.university import BY_KEY


def test_the_command_and_the_spider_share_their_checkpoint(
    run_harvester, server, repository, tmp_path
):
    (tmp_path / "harvester.toml").write_text('contact = "library@uni.example"')
    result = run_harvester("oai", server.url("/oai"), "--holdings", "--format", "jsonl")
    summary = json.loads(result.stdout)
    assert (result.returncode, summary["records"], summary["works"]) == (0, 5, 5)
    assert "library@uni.example" in server.requests[0].headers["User-Agent"]

    repository.put_work(BY_KEY["heat"])
    crawl = ["crawl", "oai", "-a", f"url={server.url('/oai')}", "-O", "out.jsonl"]
    env = {"SCRAPY_SETTINGS_MODULE": "harvester.settings"}
    run_module("scrapy", crawl, tmp_path, env).check_returncode()
    exported = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    last_week = [BY_KEY[key].title for key in ("heat", "mills", "zoll")]
    assert [json.loads(line)["title"] for line in exported] == last_week


def test_a_wrong_address_gives_one_line(run_harvester, server):
    result = run_harvester("oai", server.url("/wrong"))
    assert result.returncode == 1
    assert result.stderr == f"harvester: {server.url('/wrong')}: HTTP 404 Not Found\n"


def test_no_address_is_wrong_usage(run_harvester, tmp_path):
    result = run_harvester("oai", "repository")
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "not an http" in result.stderr


def test_an_independent_harvester_reads_the_mock_provider(server, repository):
    repository.delete("oai:repository.example:snow")
    records = list(Sickle(server.url("/oai")).ListRecords(metadataPrefix="oai_dc"))
    assert [record.deleted for record in records] == [True, False, False, False, False]
