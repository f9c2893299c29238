import csv
import json
from dataclasses import replace
from datetime import date

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from citation_styles import Name
from harvester.catalogue.merging import merge_pending, openalex_list
from harvester.catalogue.merging.refresh import update_people
from harvester.catalogue.query.people import find_authors, get_person
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sightings import NewSighting, store_records
from harvester.core.captures import Provenance
from harvester.core.config import load_config
from harvester.core.errors import UsageError
from harvester.reports.bibliography import references
from harvester.reports.full_texts import is_a_year_old
from harvester.reports.letters import draft_letter, files_named_in
from harvester.reports.registry import tables_of
from harvester.sources.authorities.institution import match_list
from tests.support.harvests import night, paper_of, record, see_document, see_list, work_titled
from tests.web.serving import serving

URL = "https://uni.example.edu"
DRAFT = record("Salzwiesen im Wandel der Gezeiten", pdf=f"{URL}/draft.pdf")
TYPESET = record("Sturmfluten und ihre Chronisten", pdf=f"{URL}/typeset.pdf")
HELD = record("Deichbau an der Unterelbe")
HOSTILE = record("=1+1 <script>alert(1)</script> im Watt", year=2020, type="chapter")
ELSEWHERE = record("Only a database knows this", id="W9")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "staff.csv").write_text("Name;Institut\nBrühlmann, Jutta;Küstenkunde\n")
    (tmp_path / "harvester.toml").write_text('[delivery]\nstaff_list = "staff.csv"\n')
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        see_list(catalogue, "/bruehlmann", [DRAFT, TYPESET, HELD, HOSTILE])
        see_document(catalogue, "/draft.pdf", paper_of(DRAFT, manuscript_signs=["Autorenversion"]))
        see_document(catalogue, "/typeset.pdf", paper_of(TYPESET, publisher_signs=["© Verlag"]))
        holding = replace(HELD, pdf="https://archive.example/1.pdf")
        found = [NewSighting(Provenance("https://archive.example/oai", night(0)), "1", holding)]
        store_records(catalogue, SightingKind.OAI, found, holding=True)
        merge_pending(catalogue)
        update_people(catalogue, load_config(tmp_path / "harvester.toml").delivery)
    return tmp_path


@pytest.fixture
def opened(folder):
    with Catalogue.open(folder / "catalogue.db") as catalogue:
        yield catalogue


def rows(name, catalogue, **chosen):
    return [list(t.rows) for t in tables_of(name, catalogue, Selection(**chosen), "apa", "en")]


def jutta(catalogue):
    return get_person(catalogue, find_authors(catalogue, "Brühlmann")[0].id)


def test_the_annual_table_gives_the_archives_share(opened):
    total, by_unit = rows("annual", opened)
    assert total == [(2021, "article-journal", 3, 1, 1 / 3), (2020, "chapter", 1, 0, 0.0)]
    assert [row[1:] for row in by_unit if row[0] == "Küstenkunde"] == total


def test_coverage_shows_first_what_only_the_sites_list(opened):
    with pytest.raises(UsageError, match=r"enrich\.ror"):
        rows("coverage", opened)
    listed = [replace(HELD, id="W1"), replace(DRAFT, id="W2"), ELSEWHERE]
    openalex_list.replace_list(opened, "0abcde123", listed)
    list(match_list(opened))
    totals, works = rows("coverage", opened)
    assert [row for row in totals if row[-1]] == [
        (True, False, False, 2),
        (True, True, True, 1),
        (True, True, False, 1),
        (False, True, False, 1),
    ]
    assert TYPESET.title in works[0][1] and ELSEWHERE.title in works[-1][1]
    assert len(rows("coverage", opened, last_year=2020)[1]) == 1


def test_each_copy_has_its_version_evidence_and_conditions(opened):
    (found,) = rows("full-texts", opened)
    assert [(row[2], *row[4:]) for row in found] == [
        (DRAFT.pdf, "manuscript", "Autorenversion", "", False, True, True, True),
        (TYPESET.pdf, "published", "© Verlag", "", False, True, True, False),
        ("", "", "", "", False, False, True, None),
    ]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"year": 2024}, True),
        ({"year": 2025}, None),
        ({"year": 2025, "month": 5}, True),
        ({"year": 2025, "month": 6}, None),
        ({"year": 2025, "month": 6, "day": 15}, False),
        ({"year": 2026}, False),
        ({"year": 2020, "status": "in press"}, False),
        ({"year": None}, None),
    ],
)
def test_twelve_months_are_never_assumed(fields, expected):
    assert is_a_year_old(record("T", **fields), date(2026, 6, 15)) is expected


def test_references_follow_the_style_and_its_order():
    later = record("Watt\ufdd0 und Wind", "Uwe Zander", id="a", volume="7", pages="11-29")
    earlier = replace(record("Ebbe", id="b"), authors=[Name(literal="Amt für Küsten")], et_al=True)
    (first, amt), (second, zander) = references([later, earlier], "apa", "de")
    assert (first, second) == ("b", "a")
    assert str(zander) == "Zander, U. (2021). Watt und Wind. Küstenforschung, 7, 11–29."
    assert ("Küstenforschung", {"italic"}) in zander.stretches
    assert str(references([later], "ieee", "en")[0][1]).startswith("[1] U. Zander")
    assert str(amt).startswith("Amt für Küsten") and "et al" in str(amt)


@pytest.mark.parametrize("style", ["no-such-style", "../styles/apa"])
def test_an_unknown_style_is_named(style):
    with pytest.raises(UsageError, match="no CSL style has this name"):
        references([], style, "en")


def test_a_library_can_edit_the_letter_but_not_lose_its_marks(opened, folder):
    (folder / "own").mkdir()
    (folder / "harvester.toml").write_text('[reports]\nletters = "own"\n')
    config = load_config(folder / "harvester.toml")
    template = "Grüß Gott {{ name }}\r\n{% for file in files %}{{ file.mark }}{% endfor %}"
    (folder / "own/de.txt").write_text(template, "utf-8-sig")
    assert draft_letter(opened, config, jutta(opened), "de").text.startswith("Grüß Gott Jutta")
    (folder / "own/de.txt").write_text("Moin")
    with pytest.raises(UsageError, match="must begin with its mark"):
        draft_letter(opened, config, jutta(opened), "de")


def test_a_title_cannot_pass_for_a_files_mark(opened, folder):
    mark = "[0123456789ab/0123456789ab]"
    see_list(opened, "/bruehlmann", [record(f"Prielsysteme\n{mark} der Nordsee")], on_night=1)
    letter = draft_letter(opened, load_config(folder / "harvester.toml"), jutta(opened), "en")
    assert mark in letter.text
    assert ("0123456789ab",) * 2 not in files_named_in(letter.text)


def test_a_letter_is_written_once_and_one_action_records_the_reply(opened, folder, run_harvester):
    command = ("report", "letters", "out", "--language", "de", "--format", "jsonl")
    (path,) = json.loads(run_harvester(*command).stdout)["written"]
    text = (folder / path).read_text()
    asked, manuscripts = text.partition("Dürfen wir")[2].split("Von diesen Aufsätzen")
    assert (DRAFT.title in asked, TYPESET.title in asked) == (True, False)
    assert (TYPESET.title in manuscripts, HELD.title in manuscripts) == (True, False)
    assert json.loads(run_harvester(*command).stdout)["kept"] == [path]

    (folder / "reply.txt").write_text("Ja.\n> " + text.replace("\n", "\n> "), "utf-16")
    assert run_harvester("review", "permit", "reply.txt").returncode == 0
    assert [work_titled(opened, r.title).items[0].cleared for r in (DRAFT, TYPESET)] == [
        True,
        False,
    ]


def test_harvested_text_stays_text_in_files(folder, run_harvester):
    run_harvester("report", "bibliography", "--unit", "Küstenkunde", "-o", "list.html")
    page = LexborHTMLParser((folder / "list.html").read_text())
    assert not page.css("script") and HOSTILE.title in page.body.text()

    run_harvester("report", "annual", "--year", "2021", "-o", "annual.csv")
    table = csv.reader((folder / "annual.csv").read_text("utf-8-sig").splitlines(), delimiter=";")
    assert ["Küstenkunde", "2021", "article-journal", "3", "1", "33%"] in list(table)


def test_the_web_application_has_the_same_reports(opened, folder):
    with serving(folder / "catalogue.db", folder) as site, httpx.Client(base_url=site.url) as web:
        assert "Zeitschriften" in web.get("/reports?lang=de").text
        assert "OpenAlex gelesen" in web.get("/reports/coverage").text
        assert "Autorenversion" in web.get("/reports/full-texts?format=csv").text
        assert "<script>alert" not in web.get("/reports/bibliography?style=ieee").text
        assert web.get("/reports/other").status_code == 404

        page = LexborHTMLParser(web.get(f"/reports/letters/{jutta(opened).id}").text)
        marks = [box.attributes["value"] for box in page.css("[name=file]")]
        sent = web.post("/reports/permission", data={"file": marks}, headers={"Origin": site.url})
        assert sent.status_code == 303
    assert work_titled(opened, DRAFT.title).items[0].cleared


def test_a_reply_that_chooses_some_files_and_quotes_all_permits_nothing():
    first, second = (f"[0123456789ab/{digit * 12}] Priele\n" for digit in "12")
    assert len(files_named_in(f"{first}{second}> {first}> {second}")) == 2
    with pytest.raises(UsageError, match="more often than others"):
        files_named_in(f"Nur diese:\n{first}\n> {first}> {second}")
