import json

import pytest

ARTICLE = "Chénier, Z. (2014). Lichen on slate roofs. Roof Ecology, 7(2), 11–19."
STYLE = "name = 'Eastmoor'\ntemplates = ['{year} :: {title}']"


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_one_record_per_line_however_the_file_was_saved(
    run_harvester, tmp_path, encoding, line_end
):
    (tmp_path / "list.txt").write_bytes(line_end.join([ARTICLE, "", "?!", ""]).encode(encoding))
    result = run_harvester("parse", "list.txt", "--format", "jsonl")
    parsed, unparsed = records(result)
    assert result.returncode == 0
    assert (parsed["id"], parsed["author"][0]["family"], parsed["page"]) == (
        "1",
        "Chénier",
        "11-19",
    )
    assert (unparsed["id"], unparsed["custom"]["raw"]) == ("3", "?!")
    assert "title" not in unparsed


def test_explain_shows_the_spans_and_who_decided(run_harvester):
    text = run_harvester("parse", "--explain", stdin=ARTICLE).stdout
    assert "decided by  tagger" in text
    assert "20-41   title" in text
    [item] = records(run_harvester("parse", "--explain", "--format", "jsonl", stdin=ARTICLE))
    spans = {
        span["label"]: ARTICLE[span["start"] : span["end"]] for span in item["custom"]["spans"]
    }
    assert (item["custom"]["decided_by"], spans["journal"]) == ("tagger", "Roof Ecology")


def test_styles_come_from_the_configuration(run_harvester, tmp_path):
    (tmp_path / "house.toml").write_text(STYLE)
    (tmp_path / "harvester.toml").write_text("[citations]\nstyles = ['house.toml']")
    [item] = records(run_harvester("parse", "--format", "jsonl", stdin="2014 :: Moss"))
    assert (item["title"], item["custom"]["style"]) == ("Moss", "Eastmoor")


def test_a_missing_style_is_wrong_usage(run_harvester):
    result = run_harvester("parse", "--style", "absent.toml", stdin=ARTICLE)
    assert (result.returncode, result.stdout) == (2, "")
    assert "absent.toml" in result.stderr


def test_an_overlong_line_fails_and_the_rest_is_parsed(run_harvester):
    result = run_harvester("parse", "--format", "jsonl", stdin=f"{'a ' * 6000}\n{ARTICLE}")
    assert result.returncode == 1
    assert "line 1: 11,999 characters" in result.stderr
    assert ["title" in item for item in records(result)] == [False, True]


@pytest.mark.parametrize("name", ["absent.txt", "paper.pdf"])
def test_an_unreadable_file_gives_one_line(run_harvester, tmp_path, name):
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7\n")
    result = run_harvester("parse", name)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert name in result.stderr
