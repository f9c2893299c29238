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


def test_an_uncleared_file_is_hidden_or_stays_behind(library, invenio, opus, eprints, dspace):
    library.add_with_file(paper={"license": ""})
    saf = {"type": "dspace-saf", "folder": library.outbox}
    targets = [archive.settings for archive in (invenio, opus, eprints, dspace)]
    library.settings = {"send_uncleared_files": True, "targets": [*targets, saf]}
    assert library.deliver().failures == 0
    assert dspace.queue[0].files == {} and not list(library.outbox.rglob("*.pdf"))
    assert eprints.queue[0].metadata.findtext("documents/document/security") == "staffonly"
    assert invenio.queue[0].metadata["access"]["files"] == "restricted"
    assert opus.queue[0].metadata.xpath("files/file/@visibleInFrontdoor") == ["false"]


def test_neither_the_crawl_year_nor_a_note_leaves(library, received):
    work = library.add_with_file(year=None, paper={"license": ""})
    library.decide("reject", work.id, note="ask the dean")
    library.decide("approve", work.id)
    library.decide("clear_rights", work.id, note="ask the dean")
    report = library.deliver(dry_run=True)
    if report.targets[0].name == "invenio":
        assert str(report.waiting[0].wait) == "invenio requires what it lacks: year"
        return
    preview = report.targets[0].delivered[0].preview
    assert not any(word in preview for word in ("dean", "Rehbein", "issued", "<date"))


def test_no_title_or_name_breaks_a_package(library, received):
    title = 'Über <b>x</b> & "y" \x01]]>\u2028 in Küstenmeeren'
    library.add(title, authors="Deutsches Institut für Deichkunde; Anaxo", abstract="a\x02")
    report = library.deliver()
    assert (report.delivered, report.failures) == (1, 0)
