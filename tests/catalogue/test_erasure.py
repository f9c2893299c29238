"""An erasure takes all that it should, and nothing else."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from extractor.pages.hit import Hit
from harvester.catalogue.erasure.sightings import erase, find_traces
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import get_work
from harvester.catalogue.review.decisions import deciding, undo
from harvester.catalogue.schema import whole_schema
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store.exclusions import ExclusionKind, Exclusions
from harvester.catalogue.store.sightings import NewSighting, store_list, store_records
from harvester.core.captures import Provenance
from harvester.privacy.forget import exclusion_value
from tests.support.harvests import SITE, all_works, night, paper_of, record, see_document, see_list

DIKES = record("Deichbau und Sturmfluten an der Unterelbe")
HIS = record("Salt marsh growth under rising seas", authors="Ole Wendtland")


def forget(catalogue, kind, value):
    target = Exclusions([(kind, value)])
    traces = find_traces(catalogue, target)
    erase(catalogue, target, traces)
    return traces


def decide(catalogue, name, *arguments):
    with deciding(catalogue, "librarian") as action:
        getattr(action, name)(*arguments)
    return action.id


def tables_containing(catalogue, text):
    with catalogue.reading() as connection:
        return [
            table.name
            for table in whole_schema().sorted_tables
            if text.lower() in repr(connection.execute(select(table)).all()).lower()
        ]


def only_work(catalogue, entry):
    see_list(catalogue, "/a", [entry])
    (work,) = all_works(catalogue)
    return work


def test_decisions_outlast_the_page_on_which_they_were_made(catalogue):
    work = only_work(catalogue, replace(DIKES, pdf=f"{SITE}/b"))
    decide(catalogue, "correct", work.id, {"volume": "12"})
    decide(catalogue, "reject", work.id)
    see_list(catalogue, "/c", [DIKES])
    forget(catalogue, "url", f"{SITE}/a")
    work = get_work(catalogue, work.id)
    assert (work.status, work.record.volume, len(work.sightings)) == ("rejected", "12", 1)


def test_a_part_split_off_does_not_inherit_from_the_erased_work(catalogue):
    see_list(catalogue, "/a", [DIKES, HIS])
    first, second = all_works(catalogue)
    decide(catalogue, "merge", [first.id, second.id])
    decide(catalogue, "correct", first.id, {"title": HIS.title, "authors": HIS.authors})
    decide(catalogue, "approve", first.id)
    decide(catalogue, "split", first.id, [first.sightings[0].key])
    forget(catalogue, "person", "Wendtland, Ole")
    assert [(w.record.title, w.status) for w in all_works(catalogue)] == [(DIKES.title, "new")]
    assert tables_containing(catalogue, "Wendtland") == []


def test_a_person_leaves_the_notes_and_undone_corrections_of_other_works(catalogue):
    work = only_work(catalogue, DIKES)
    undo(catalogue, decide(catalogue, "correct", work.id, {"authors": HIS.authors}), "librarian")
    decide(catalogue, "reject", work.id, "Ole Wendtland says that it never appeared")
    forget(catalogue, "person", "Wendtland, Ole")
    assert tables_containing(catalogue, "Wendtland") == []
    assert get_work(catalogue, work.id).status == "rejected"


def test_a_person_leaves_the_texts_of_an_undone_correction(catalogue):
    work = only_work(catalogue, DIKES)
    values = {"title": f"{DIKES.title}, nach Ole Wendtland", "keywords": ["Ole Wendtland"]}
    undo(catalogue, decide(catalogue, "correct", work.id, values), "librarian")
    forget(catalogue, "person", "Wendtland, Ole")
    assert tables_containing(catalogue, "Wendtland") == []


def test_the_corrected_title_of_a_festschrift_stays(catalogue):
    work = only_work(catalogue, record("Festschrift für Ole Wendtland zum Geburtstg"))
    title = "Festschrift für Ole Wendtland zum Geburtstag"
    decide(catalogue, "correct", work.id, {"title": title})
    forget(catalogue, "person", "Wendtland, Ole")
    assert get_work(catalogue, work.id).record.title == title


def test_a_person_leaves_the_context_of_other_peoples_entries(catalogue):
    hit = Hit(text=DIKES.raw, owner=HIS.authors[0], headings=["Dr. Ole Wendtland", "Betreut"])
    store_list(catalogue, Provenance(f"{SITE}/a", night(0)), "Ole Wendtland", [(hit, DIKES)])
    merge_pending(catalogue)
    assert forget(catalogue, "person", "Wendtland, Ole").urls == {f"{SITE}/a"}
    assert tables_containing(catalogue, "Wendtland") == []
    assert all_works(catalogue)[0].sightings[0].hit.headings == ["[erased]", "Betreut"]


def test_an_erased_copy_leaves_its_work(catalogue):
    for path in ("/linked.pdf", "/private.pdf"):
        see_document(catalogue, path, paper_of(DIKES), merge=False)
    assert len(only_work(catalogue, replace(DIKES, pdf=f"{SITE}/linked.pdf")).items) == 2
    assert forget(catalogue, "url", f"{SITE}/private.pdf").file_names == set()
    assert tables_containing(catalogue, "private.pdf") == []


def test_superseded_files_stay_when_no_document_is_erased(catalogue):
    for body in (b"%PDF first", b"%PDF second"):
        see_document(catalogue, "/a.pdf", paper_of(DIKES), body=body)
    assert forget(catalogue, "url", f"{SITE}/elsewhere").file_names == set()
    assert len(forget(catalogue, "url", f"{SITE}/a.pdf").file_names) == 2


def test_holdings_outlast_their_site_and_are_named_for_a_person(catalogue):
    held = NewSighting(Provenance(f"{SITE}/oai", night(0)), "oai:1", replace(HIS, id="oai:1"))
    store_records(catalogue, SightingKind.OAI, [held], holding=True)
    see_list(catalogue, "https://other.example.org/", [HIS])
    forget(catalogue, "site", "uni.example.edu")
    assert [work.held for work in all_works(catalogue)] == [True]
    (place,) = forget(catalogue, "person", "Wendtland, Ole").holdings
    assert "oai:1" in place


@pytest.mark.parametrize(
    ("typed", "printed", "is_meant"),
    [
        ("Jan Wendt", "Janine Wendt", False),
        ("Janine Wendt", "Jan Wendt", False),
        ("Jan Wendt", "J. Wendt", True),
        ("Jan Wendt", "Wendt", False),
        ("Jan Wendt", "Jan-Ole Wendt", False),
        ("Jan Wendt", "Jan O. Wendt", True),
        ("Jan Wendt", "J. O. Wendt", False),
        ("Jan Baur", "Jan Bauer", False),
        ("Jan Müller", "Jan Mueller", True),
        ("Christa Wendt", "Chr. Wendt", True),
        ("Prof. Dr. Eva Wendt", "Eva Wendt", True),
        ("Prof. Dr. Eva Wendt", "P. Wendt", False),
    ],
)
def test_who_is_meant(typed, printed, is_meant):
    target = Exclusions([("person", exclusion_value(ExclusionKind.PERSON, typed))])
    assert target.excludes_record(record("Sieltore", authors=printed)) == is_meant
