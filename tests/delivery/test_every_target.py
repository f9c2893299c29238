"""What holds at each kind of target."""

import pytest

from citation_styles import Name
from tests.support.deliveries import TITLES


def test_a_corrected_work_arrives_as_corrected_and_a_rejected_one_never(library, received):
    corrected, rejected = library.add_several(2)
    changes = {"title": "Salzwiesen im Sturm", "year": 1987, "authors": [Name("Wendt", "Ole")]}
    library.decide("correct", corrected.id, changes)
    library.decide("reject", rejected.id)
    assert library.deliver().delivered == 1
    (package,) = received()
    assert all(value in package for value in ("Salzwiesen im Sturm", "1987", "Wendt"))
    # The old values remain only where the entry is quoted.
    described = package.replace(corrected.sightings[0].text, "")
    assert not any(value in described for value in (*TITLES[:2], "Oltrogge"))


@pytest.mark.parametrize(
    ("decision", "warning"),
    [(["correct", {"year": 1987}], "year corrected"), (["reject"], "rejected")],
)
def test_a_decision_after_delivery_is_reported_and_changes_nothing_there(
    library, received, decision, warning
):
    work = library.add()
    library.deliver()
    before = received()
    library.decide(decision[0], work.id, *decision[1:])
    assert [warning in text for text in library.deliver().warnings] == [True]
    assert (library.deliver().warnings, received()) == ([], before)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (
            {"type": "book", "authors": "", "editors": [Name("Wendt", "Ole")], "et_al": True},
            [["Wendt"], ["edit"], ["et al", "et_al"], ["EditedCollection"], ["c_2f33"]],
        ),
        (
            {"series": "Schriften zur Küste", "series_number": "417", "peer_reviewed": True},
            [["Schriften zur Küste"], ["417"], ["Peer-reviewed", "peer_reviewed"]],
        ),
        (
            {"type": "thesis", "genre": "Dissertation", "publisher": "Universität Erlenfurt"},
            [["Dissertation"], ["Universität Erlenfurt"], ["PhDThesis"], ["c_db06"]],
        ),
        (
            {"translators": [Name("Kaya", "Can")], "language": "fr"},
            [["Kaya"], ["ranslat"], ['"fr"', '"fra"', ">fr<", ": fr"]],
        ),
        ({"type": "report", "genre": "Working Paper"}, [["WorkingPaper"], ["c_8042"]]),
    ],
)
def test_the_whole_record_arrives(library, received, fields, words):
    library.add(container="", raw="an entry", **fields)
    assert library.deliver().failures == 0
    (package,) = received()
    assert [forms for forms in words if not any(form in package for form in forms)] == []


def test_a_site_can_change_the_mapping_of_types(library, invenio):
    library.add(type="thesis", genre="Habilitationsschrift")
    library.settings["types"] = {
        "thesis": {"invenio": "publication-other", "dini": "Text"},
        "habilitation": {"coar": "c_db06"},
    }
    library.deliver()
    (item,) = invenio.queue
    assert item.metadata["metadata"]["resource_type"] == {"id": "publication-other"}
    assert "resource_type/c_db06 (COAR), Habilitation (DINI)" in item.text
