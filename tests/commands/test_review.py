import pytest

from citation_styles import Name
from harvester.catalogue.review.corrections import (
    CORRECTABLE_FIELDS,
    FieldError,
    field_text,
    field_value,
)
from harvester.core.login_name import login_name
from tests.support.harvests import SITE, all_works, record, see_list

DIKES = record("Deichbau und Sturmfluten an der Unterelbe")
MARSH = record("Salt marsh growth under rising seas", year=2019)


def test_a_session_of_decisions(catalogue, run_json):
    see_list(catalogue, "/a", [DIKES, MARSH])
    dikes, marsh = (work.id for work in all_works(catalogue))
    run_json("review", "correct", dikes, "year=2020", "authors=de Vries, Ötzi; {Amt für Küste}")
    (rejection,) = run_json("review", "reject", marsh, "--note", "vertraulich")
    (exported,) = run_json("export")
    assert exported["issued"] == {"date-parts": [[2020]]}
    assert exported["author"] == [
        {"family": "de Vries", "given": "Ötzi"},
        {"literal": "Amt für Küste"},
    ]

    run_json("review", "undo", rejection["decision"])
    assert "vertraulich" not in str(run_json("export"))
    assert run_json("review", "merge", dikes, marsh)[0]["works"] in ([dikes], [marsh])
    key = all_works(catalogue)[0].sightings[1].key
    assert len(run_json("review", "split", dikes, key)[0]["works"]) == 2
    run_json("review", "approve", dikes)
    (status,) = run_json("status")
    assert (status["works"], status["approved"], status["waiting"]) == (2, 1, 1)


def test_teaching_from_the_command_line_and_exporting_the_examples(catalogue, run_json):
    see_list(catalogue, "/a", [record("Priele", "Varga Ilka"), record("Dünen", "Somogyi Réka")])
    ids = {work.record.title: work.id for work in all_works(catalogue)}
    run_json("review", "correct", ids["Priele"], "authors=Varga, Ilka")
    (taught,) = run_json("review", "teach", f"{SITE}/a")
    assert [(c["id"], c["after"]) for c in taught["changes"]] == [(ids["Dünen"], "Somogyi, Réka")]
    (example,) = run_json("review", "examples")
    assert (example["corrected"], example["fields"][0]) == (["authors"], [0, 10, "authors"])


def test_one_unknown_id_leaves_all_as_it_was(catalogue, run_harvester):
    see_list(catalogue, "/a", [DIKES])
    result = run_harvester("review", "approve", all_works(catalogue)[0].id, "nonesuch")
    assert (result.returncode, result.stderr) == (1, "harvester: nonesuch: no such work\n")
    assert all_works(catalogue)[0].status == "new"


def test_every_field_survives_being_shown_and_typed_back():
    entry = record("Titel", doi="10.5555/a<b>_c", keywords=["Deich", "Watt, Priel"], month=3)
    entry.editors = [Name("Ahrens", "K.", "Jr."), Name(literal="Rat für Küste, Meer und Land")]
    for name in CORRECTABLE_FIELDS:
        assert field_value(name, field_text(entry, name)) == getattr(entry, name)


@pytest.mark.parametrize(
    ("name", "text"), [("year", "20"), ("doi", "keine"), ("url", "javascript:1"), ("titel", "x")]
)
def test_a_value_that_cannot_be_right_is_refused(name, text):
    with pytest.raises(FieldError, match=name):
        field_value(name, text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Weiß, E., Brandt, T., & Kaya, C.", ["Weiß, E.", "Brandt, T.", "Kaya, C."]),
        ("Eva Weiß and Can Kaya", ["Weiß, Eva", "Kaya, Can"]),
        ("Eva Weiß, Can Kaya et al.", ["Weiß, Eva", "Kaya, Can"]),
        ("Weiß E, Kaya C", ["Weiß, E", "Kaya, C"]),
        ("Weiß, Eva, u. a.", ["Weiß, Eva"]),
        ("Weiß, Eva;ET AL.", ["Weiß, Eva"]),
        ("Kaya, Can; Weiß, U. A.", ["Kaya, Can", "Weiß, U. A."]),
        ("Prado Quiroga, Gabriel José", ["Prado Quiroga, Gabriel José"]),
    ],
)
def test_names_may_be_pasted_as_a_reference_prints_them(text, names):
    assert [name.inverted() for name in field_value("authors", text)] == names


def test_a_user_without_a_name_can_decide(monkeypatch):
    for variable in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("os.getuid", lambda: 1_234_567)
    assert login_name() == "local"
