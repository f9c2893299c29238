import json

import pytest

from extractor.pages import PageRule
from tests.pages.layouts import WORKS, page, render
from tests.pages.reading import URL, titles

TITLES = [work.title for work in WORKS]
TALK = "<h2>Talks</h2><p>M. Oakhurst. What dunes remember. Coastal Days, Harbourton, 2019."
LIST = page("<h2>Articles</h2>" + render("list items") + TALK)


def test_records_as_json_lines_and_bad_files_reported(run_harvester, tmp_path):
    (tmp_path / "list.html").write_text(LIST, "utf-8")
    (tmp_path / "deep.html").write_text("<div>" * 20_000)
    result = run_harvester(
        *("page", "missing.html", "deep.html", "./list.html"),
        *("--format", "jsonl", "--url", URL, "--explain"),
    )
    items = [json.loads(line) for line in result.stdout.splitlines()]
    assert [item["title"] for item in items] == TITLES
    assert items[0]["custom"]["source"] == "./list.html"
    assert items[0]["custom"]["pdf"] == "https://example.edu/~oakhurst/files/1.pdf"
    assert result.returncode == 1
    assert "missing.html: No such file" in result.stderr
    assert "deep.html: elements are nested" in result.stderr


def test_explain_gives_a_reason_for_page_and_candidates(run_harvester):
    output = run_harvester("page", "-", "--explain", stdin=LIST).stdout
    assert "-: taken: 6 entries" in output
    assert 'taken (under "Articles"): Oakhurst, M.' in output
    assert 'left (classed as talk, under "Talks"): M. Oakhurst. What dunes' in output


def test_the_configuration_sets_kinds_and_rules(run_harvester, tmp_path):
    (tmp_path / "harvester.toml").write_text(
        '[pages]\nkeep = ["talk"]\n[[pages.rules]]\nurl = "example.edu/old/*"\ntake = "never"\n'
    )
    assert "-: 7 publications" in run_harvester("page", "-", stdin=LIST).stdout
    old = run_harvester("page", "-", "--url", "http://example.edu/old/a", "--explain", stdin=LIST)
    assert "left: the rule for example.edu/old/* says never" in old.stdout


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ('[[pages.rules]]\nurl = "*"\nentries = "li[["', "is not a CSS selector"),
        ('[pages]\nkeywords = ["none.toml"]', "none.toml: No such file"),
    ],
)
def test_wrong_settings_are_refused(run_harvester, tmp_path, settings, complaint):
    (tmp_path / "harvester.toml").write_text(settings)
    result = run_harvester("page", "-", stdin=LIST)
    assert result.returncode == 2
    assert complaint in result.stderr


def test_a_rule_takes_a_page_against_its_headings():
    html = page("<h2>Reading list</h2>" + render("list items"), title="Seminar")
    assert titles(html) == []
    assert titles(html, rules=(PageRule(pattern="*/~oakhurst/*", take="always"),)) == TITLES
    assert titles(html, rules=(PageRule(pattern="*/elsewhere/*", take="always"),)) == []


@pytest.mark.parametrize(
    "selectors",
    [{"entries": "#ours li"}, {"within": "#ours"}, {"skip": "#theirs"}],
)
def test_selectors_choose_the_entries(selectors):
    html = page(
        f'<div id="ours">{render("list items", WORKS[:3])}</div>'
        f'<div id="theirs">{render("list items", WORKS[3:])}</div>'
    )
    assert titles(html, rules=(PageRule(pattern="*", **selectors),)) == TITLES[:3]
