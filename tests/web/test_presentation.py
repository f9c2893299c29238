import re
from pathlib import Path
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harvester.web
from citation_styles import Name, Record, Span
from harvester.catalogue.matching import Reason
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.query.directories import Cohort
from harvester.catalogue.review.corrections import CORRECTABLE_FIELDS, WORK_TYPES
from harvester.catalogue.schema.ledger import DeliveryState
from harvester.catalogue.schema.works import DecisionKind
from harvester.delivery import WaitReason
from harvester.web.addresses import name_key_of, person_slug
from harvester.web.charts import year_chart
from harvester.web.filters import Filters
from harvester.web.language import languages
from harvester.web.marking import marked_text
from harvester.web.presenting import field_rows

TEMPLATES = [
    path.read_text() for path in Path(harvester.web.__file__).parent.glob("templates/**/*.html")
]


def text_of(stretch):
    return "".join(run.text for run in stretch.runs)


def test_fields_are_marked_where_they_stand():
    text = "WEISS, E. M. & Can Kaya (2019): Das Jahr 2019. In: Küste 12, S. 12–19."
    record = Record(
        title="Das Jahr 2019",
        authors=[Name("Weiß", "Eva Maria"), Name("Kaya", "Can"), Name("Ungenannt", "U.")],
        year=2019,
        container="Küste",
        volume="12",
        pages="12-19",
    )
    marked = marked_text(text, [Span(51, 54, "italic")], record)
    assert [(stretch.field, text_of(stretch)) for stretch in marked if stretch.field] == [
        ("authors", "WEISS, E. M"),
        ("authors", "Can Kaya"),
        ("year", "2019"),
        ("title", "Das Jahr 2019"),
        ("container", "Küste"),
        ("volume", "12"),
        ("pages", "12–19"),
    ]
    assert [run.text for stretch in marked for run in stretch.runs if run.styles] == ["Küs"]


@given(st.text(), st.integers(-5, 50), st.integers(-5, 50), st.text(max_size=3))
def test_marking_keeps_the_text(text, start, end, given_name):
    record = Record(title=text[start:end], authors=[Name(text[:3], given_name)])
    assert "".join(map(text_of, marked_text(text, [Span(start, end, "bold")], record))) == text


@given(st.text(), st.text())
def test_a_name_key_survives_an_address(family, given_name):
    key = name_key(Name(family, given_name))
    assert name_key_of(person_slug(key)) == key


def test_doubts():
    record = Record(
        type="chapter",
        title="Priele",
        authors=[Name("Weiß")],
        inferred=["authors"],
        field_confidence={"title": 0.4},
    )
    doubts = {row.name: row.doubt for row in field_rows(record) if row.doubt}
    missing = dict.fromkeys(("year", "container"), "missing")
    assert doubts == {"title": "uncertain", "authors": "inferred", **missing}


def test_stray_years_stay_off_the_chart():
    cohorts = [Cohort(year, "book", False, 2) for year in (None, 1850, 2020, 2022, 2999)]
    chart = year_chart(cohorts, this_year=2026)
    assert [(bar.value, bar.works) for bar in chart.bars] == [(2020, 2), (2021, 0), (2022, 2)]
    assert chart.others == 6


def gaps(text):
    return {name for _, name, _, _ in Formatter().parse("".join(text)) if name}


@pytest.mark.parametrize("language", languages().values(), ids=languages())
def test_each_language_has_every_text(language):
    english = languages()["en"].texts
    assert {k: gaps(text) for k, text in language.texts.items()} == {
        k: gaps(text) for k, text in english.items()
    }
    tables = {
        "fields": CORRECTABLE_FIELDS,
        "values.type": WORK_TYPES,
        "reasons": Reason,
        "wait": WaitReason,
        "decided": DecisionKind,
        "delivery.states": DeliveryState,
        "filters": Filters.model_fields.keys() - {"q", "order", "offset"},
    }
    needed = {f"{table}.{name}" for table, names in tables.items() for name in names}
    needed |= set(re.findall(r"""\bt\(["']([\w.-]+)["'][,)]""", "".join(TEMPLATES)))
    assert needed - language.texts.keys() == set()


def test_messages_are_translated_part_by_part_and_the_rest_is_named_by_its_status():
    german = languages()["de"]
    skipped = "a.example was skipped: robots.txt: HTTP status 503"
    assert german.message(skipped) == "a.example wurde ausgelassen: robots.txt: HTTP-Status 503"
    assert german.message("Nope {0}", "refused") == "Abgewiesen (Nope {0})"
    assert languages()["en"].message(skipped, "host-skipped") == skipped


def test_every_translated_message_is_still_one_that_the_program_says():
    sources = (path.read_text() for path in Path(harvester.__file__).parent.rglob("*.py"))
    source = re.sub(r"""["']\s*\n\s*f?["']""", "", "".join(sources))
    pieces = {piece for key in languages()["de"].messages for piece in re.split("{}|; ", key)}
    assert {piece for piece in pieces if piece.strip() not in source} == set()


def test_no_template_switches_escaping_off():
    assert TEMPLATES
    assert not any(re.search(r"\|\s*safe\b|autoescape", template) for template in TEMPLATES)
