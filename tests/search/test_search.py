from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.catalogue.erasure.sightings import erase, find_traces
from harvester.catalogue.query.search import count_matches, search_works
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.terms import record_terms, split_terms
from harvester.catalogue.review.decisions import deciding
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import Exclusions
from harvester.catalogue.store.upkeep import compact, copy_catalogue
from harvester.core.errors import UsageError
from tests.support.harvests import SITE, record, see_list, work_titled

DUNES = record("Dünenwanderung an der Nordseeküste", "Jörg Rötzmüller", 2019)
SALT = record(
    "Salt marshes: NEAR or far?",
    "Zoë Gruenhagen; Łukasz Wróbelak",
    keywords=["sediment budget"],
    abstract="We follow Spartina along the Straße von Ostrum with a C++ model.",
)
RIVERS = record("长江河口湿地的植被变化研究", "Arne Oltrogge", 2015)


def titles(catalogue, query, *arguments, **options):
    return [match.record.title for match in search_works(catalogue, query, *arguments, **options)]


def test_every_field_is_searched_in_any_spelling(catalogue):
    see_list(catalogue, "/list", [DUNES, SALT, RIVERS])
    queries = {
        DUNES.title: ["DÜNENWANDERUNG", "duenenwanderung", "Rotzmuller", "Ro\u0308tzmu\u0308ller"],
        SALT.title: ["Grünhagen", "lukasz wrobelak", "budget", "strasse", "Spar\u00adtina salt"],
        RIVERS.title: ["湿地", "河口湿地", "植被 长江", "江", "Oltrogge 植被"],
    }
    for title, spellings in queries.items():
        for query in spellings:
            assert titles(catalogue, query) == [title], query
    assert titles(catalogue, "Rötzmüller Spartina") == []
    assert titles(catalogue, "地湿") == []


def test_a_compound_that_arrives_after_a_search_is_found_by_the_next(catalogue):
    see_list(catalogue, "/list", [SALT])
    assert titles(catalogue, "Küste") == []
    see_list(catalogue, "/later", [DUNES])
    assert titles(catalogue, "Küste") == [DUNES.title]


def test_punctuation_and_operators_are_text(catalogue):
    see_list(catalogue, "/list", [DUNES, SALT])
    for query in ('"salt', "salt*", "-salt", "NEAR(salt far)", "marshes:far", "C++", "salt OR far"):
        assert titles(catalogue, query) == [SALT.title], query
    for query in ("", " ", "%", '"', "'; --", "\x00", "\udcff", "salt OR Dünenwanderung", "sal*"):
        assert titles(catalogue, query) == [], query
        assert count_matches(catalogue, query) == 0


def test_an_overlong_query_is_refused(catalogue):
    with pytest.raises(UsageError, match="longer than 1,000"):
        search_works(catalogue, "tide " * 300)


def test_a_huge_field_does_not_stop_merging(catalogue):
    abstract = " ".join(f"wort{number}" for number in range(200_000))
    see_list(catalogue, "/list", [record("Sturmfluten im Watt", abstract="x" * 3000 + abstract)])
    assert titles(catalogue, "wort7") == ["Sturmfluten im Watt"]


def test_title_outranks_keywords_and_abstract_and_pages_follow_the_order(catalogue):
    entries = [
        record("Tidal flats in winter", year=2001, abstract="Eelgrass meadows recede."),
        record("Eelgrass meadows in summer", year=2002, abstract="Warm years matter."),
        record("Brackish lagoons in spring", year=2003, keywords=["eelgrass meadows"]),
    ]
    see_list(catalogue, "/list", [*entries, DUNES, SALT, RIVERS])
    order = [entries[index].title for index in (1, 2, 0)]
    assert titles(catalogue, "eelgrass") == titles(catalogue, "meadows eelgrass") == order
    assert titles(catalogue, "eelgrass", offset=1, limit=1) == order[1:2]
    assert titles(catalogue, "eelgrass", Selection(last_year=2002)) == [order[0], order[2]]
    assert count_matches(catalogue, "eelgrass", Selection(first_year=2002)) == 2


def test_the_index_follows_decisions(catalogue):
    see_list(catalogue, "/list", [DUNES, SALT, RIVERS])
    dunes, salt, rivers = (work_titled(catalogue, e.title).id for e in (DUNES, SALT, RIVERS))
    with deciding(catalogue, "ute") as action:
        action.correct(dunes, {"title": "Wanderdünen"})
    assert titles(catalogue, "Nordseeküste") == []
    assert titles(catalogue, "Wanderdünen") == ["Wanderdünen"]
    with deciding(catalogue, "ute") as action:
        action.merge([dunes, rivers])
        action.reject(salt, "")
    assert titles(catalogue, "湿地") == titles(catalogue, "salt") == []
    assert titles(catalogue, "Wanderdünen") == ["Wanderdünen"]


def test_a_copy_can_be_searched(catalogue, tmp_path):
    see_list(catalogue, "/list", [DUNES, SALT])
    with Catalogue.open(tmp_path / "copy.db", create=True) as copy:
        copy_catalogue(catalogue, copy)
        assert titles(copy, "spartina") == [SALT.title]


def test_erased_terms_leave_the_file(tmp_path):
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        see_list(catalogue, "/salt", [SALT])
        see_list(catalogue, "/dunes", [DUNES])
        target = Exclusions([("url", f"{SITE}/salt")])
        erase(catalogue, target, find_traces(catalogue, target))
        compact(catalogue)
        stored = b"".join(map(Path.read_bytes, tmp_path.glob("catalogue.db*")))
        assert titles(catalogue, "Rötzmüller") == [DUNES.title]
    # The index stores a term without the start that it shares with the one before.
    assert b"tzmuller" in stored
    assert b"partina" not in stored
    assert b"obelak" not in stored


@given(st.text())
def test_a_title_has_all_terms_of_itself_as_a_query(title):
    terms = split_terms(title)
    assert set(terms) <= set(record_terms(record(title))["title"].split())
    assert all(term.isalnum() for term in terms)
