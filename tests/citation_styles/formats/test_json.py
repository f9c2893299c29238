"""CSL-JSON, JSON Lines and Crossref's dialect."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citation_styles import Name
from citation_styles.formats import read_records
from citation_styles.formats.crossref import from_work
from tests.citation_styles.formats.samples import (
    ARTICLE,
    RECORDS,
    described,
    outline,
    read_one,
    written,
)

ITEMS = [{"id": n, "title": title, "author": [{"family": "Roth"}]} for n, title in enumerate("ABC")]
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda values: (
        st.lists(values, max_size=3)
        | st.dictionaries(
            st.sampled_from(["date-parts", "family", "raw", "inferred", "field_confidence", "pdf"]),
            values,
        )
    ),
    max_leaves=6,
)


def test_both_exports_hold_the_same_csl_items():
    records = [*RECORDS, replace(ARTICLE, title="Split\u2028here")]
    items = [record.to_csl() for record in records]
    assert json.loads(written(records, "csl-json")) == items
    assert list(map(json.loads, written(records, "jsonl").decode().splitlines())) == items


def test_our_own_items_keep_evidence_and_confidence():
    record = replace(
        ARTICLE,
        raw="Quandt (2019): Moore.",
        style="htwg",
        confidence=0.8,
        field_confidence={"year": 0.5},
        inferred=["authors"],
        custom={"sightings": [{"url": "https://example.edu/", "seen": "2024-01-01"}]},
    )
    assert read_one(written([record], "jsonl")) == record


def test_another_programs_item():
    source = json.dumps(
        {
            "id": 7,
            "type": "journal-article",
            "title": "<i>Sphagnum</i> at pH < 7 &amp; below",
            "author": [{"family": "Wiele", "non-dropping-particle": "van der"}, "Roth, Ida"],
            "issued": {"date-parts": [["2019", "3"]]},
            "volume": 12,
            "issue": None,
            "note": "PMID: 12345",
            "keyword": "peat, moss",
        }
    )
    record = read_one(f"[{source}]")
    assert record.raw == source
    assert described(record) == {
        "id": "7",
        "type": "article-journal",
        "title": "Sphagnum at pH < 7 & below",
        "authors": [Name("van der Wiele"), Name("Roth", "Ida")],
        "year": 2019,
        "month": 3,
        "volume": "12",
        "pmid": "12345",
        "keywords": ["peat", "moss"],
    }


@pytest.mark.parametrize("indent", [None, 0, 2, "\t"])
@pytest.mark.parametrize("document", [ITEMS, {"items": ITEMS}], ids=["array", "wrapped"])
def test_any_layout(document, indent):
    assert outline(json.dumps(document, indent=indent)) == ["A", "B", "C"]


@pytest.mark.parametrize("damage", ['"B', '"B",', '{"B"', '"B" "'])
def test_a_broken_item_costs_only_itself(damage):
    assert outline(json.dumps(ITEMS, indent=2).replace('"B"', damage)) == ["A", 11, "C"]
    assert outline("\n".join(map(json.dumps, ITEMS)).replace('"B"', damage)) == ["A", 2, "C"]


@pytest.mark.parametrize("text", [json.dumps(ITEMS), "\n".join(map(json.dumps, ITEMS))])
def test_comments_and_fences_are_skipped(text):
    assert outline(f"# Exported on Monday\n```json\n{text}\n```\n") == ["A", "B", "C"]
    assert outline(f"{text}\n// the end") == ["A", "B", "C"]


def test_entities_in_names_are_decoded():
    name = Name("Grün", "Jördis")
    assert read_one('{"author": [{"family": "Gr&#252;n", "given": "J&ouml;rdis"}]}').authors == [
        name
    ]
    assert read_one('Title,Author\nFens,"Gr&#252;n, J&ouml;rdis"').authors == [name]


def test_json_that_is_no_item_is_reported():
    deep = '{"title":' + "[" * 100_000 + "]" * 100_000 + "}"
    assert outline(f'{{"id": "x"}}\n{{"status": "ok"}}\n[1]\n{deep}') == ["", 2, 3, 4]


@given(
    st.dictionaries(
        st.sampled_from(["title", "author", "issued", "keyword", "custom", "type", "DOI", "ISBN"]),
        json_values,
    )
)
def test_values_of_any_shape_give_a_record_that_can_be_written(item):
    records = list(read_records(json.dumps(item | {"id": "x"})))
    assert read_one(written(records, "jsonl")).id == "x"


def test_a_chapter_from_crossref():
    licence = "https://creativecommons.org/licenses/by/4.0/"
    record = from_work(
        {
            "DOI": "10.5555/WET_7",
            "type": "book-chapter",
            "title": ["Counting CO<sub>2</sub>"],
            "subtitle": ["A guide"],
            "container-title": ["Mire Studies", "Wet Places"],
            "author": [{"given": "Ida", "family": "Roth"}, {"name": "Peat Society"}],
            "issued": {"date-parts": [[2003, 12]]},
            "published-print": {"date-parts": [[2004]]},
            "abstract": "<jats:title>Abstract</jats:title><jats:p>A.</jats:p><jats:p>B.</jats:p>",
            "license": [
                {"URL": "https://example.com/mining", "content-version": "tdm"},
                {"URL": licence, "content-version": "vor"},
            ],
        }
    )
    assert described(record, without=["id"]) == {
        "type": "chapter",
        "doi": "10.5555/wet_7",
        "title": "Counting CO2: A guide",
        "container": "Wet Places",
        "series": "Mire Studies",
        "authors": [Name("Roth", "Ida"), Name(literal="Peat Society")],
        "year": 2004,
        "abstract": "A. B.",
    }


def test_crossref_s_own_dates_are_not_taken_for_the_year():
    work = {"DOI": "10.5555/x", "issued": {"date-parts": [[None]]}}
    assert from_work(work | {"created": {"date-parts": [[2020]]}}).year is None
