from dataclasses import replace

import pytest

from citation_styles import Record
from harvester.catalogue.query.works import get_work, unstructured_sightings
from harvester.catalogue.review.decisions import (
    ConflictError,
    DecisionError,
    deciding,
    decisions_about,
    undo,
)
from tests.support.harvests import (
    SITE,
    all_works,
    paper_of,
    record,
    see_document,
    see_list,
    work_titled,
)

DIKES = record("Deichbau und Sturmfluten an der Unterelbe")
MARSH = record("Salt marsh growth under rising seas", year=2019)


def decide(catalogue, name, *arguments):
    with deciding(catalogue, "librarian") as action:
        getattr(action, name)(*arguments)
    return action.id


@pytest.fixture
def ids(catalogue):
    see_list(catalogue, "/a", [DIKES, MARSH])
    return [work.id for work in all_works(catalogue)]


def test_a_rejection_covers_later_sightings(catalogue, ids):
    decide(catalogue, "reject", ids[0])
    see_list(catalogue, "/b", [DIKES], on_night=1)
    assert [work.id for work in all_works(catalogue)] == ids[1:]
    assert len(get_work(catalogue, ids[0]).sightings) == 2
    decide(catalogue, "reopen", ids[0])
    assert len(all_works(catalogue)) == 2


def test_a_correction_outranks_pages_and_attracts_both_spellings(catalogue, ids):
    title = "Küstenschutz im Alten Land seit dem Mittelalter"
    decide(catalogue, "correct", ids[0], {"title": title, "volume": "12"})
    see_list(catalogue, "/b", [DIKES], on_night=1)
    see_list(catalogue, "/c", [record(title)], on_night=1)
    work = get_work(catalogue, ids[0])
    assert (work.record.title, work.record.volume, len(work.sightings)) == (title, "12", 3)
    assert work.origins["title"].startswith("decision:")


def test_a_retitled_work_is_still_met_by_a_longer_form_of_its_printed_title(catalogue):
    printed = "Sturmfluten Unterelbe"
    see_list(catalogue, "/a", [record(printed)])
    (work,) = all_works(catalogue)
    decide(catalogue, "correct", work.id, {"title": "Storm surges in a German estuary"})
    see_list(catalogue, "/b", [record(f"{printed}: Geschichte einer bedrohten Landschaft")])
    assert [len(work.sightings) for work in all_works(catalogue)] == [2]


def test_both_ids_of_a_merge_resolve_and_undo_restores_them(catalogue, ids):
    action = decide(catalogue, "merge", ids)
    see_list(catalogue, "/b", [MARSH], on_night=1)
    (merged,) = all_works(catalogue)
    assert {get_work(catalogue, work_id).id for work_id in ids} == {merged.id}
    undo(catalogue, action, "librarian")
    assert [work.id for work in all_works(catalogue)] == ids


def test_a_split_lasts_and_leaves_earlier_decisions_with_the_work(catalogue, ids):
    see_list(catalogue, "/b", [DIKES])
    see_list(catalogue, "/c", [DIKES])
    decide(catalogue, "approve", ids[0])
    leaving = [sighting.key for sighting in get_work(catalogue, ids[0]).sightings[:2]]
    decide(catalogue, "split", ids[0], leaving)
    see_list(catalogue, "/b", [replace(DIKES, volume="3")], on_night=1)
    parts = {work.id: work for work in all_works(catalogue) if work.id != ids[1]}
    kept = parts.pop(ids[0])
    (other,) = parts.values()
    assert (kept.status, len(kept.sightings), kept.relatives) == ("approved", 1, [])
    assert (other.status, [s.key for s in other.sightings]) == ("new", leaving)
    decide(catalogue, "merge", [other.id, kept.id])
    assert len(get_work(catalogue, other.id).sightings) == 3
    assert get_work(catalogue, other.id).id == kept.id


def test_no_rule_joins_an_approved_and_a_rejected_work(catalogue, ids):
    decide(catalogue, "approve", ids[0])
    decide(catalogue, "reject", ids[1])
    decide(catalogue, "correct", ids[1], {"title": DIKES.title, "year": DIKES.year})
    assert [get_work(catalogue, work_id).status for work_id in ids] == ["approved", "rejected"]


def test_an_unstructured_hit_can_be_completed_or_rejected(catalogue):
    see_list(catalogue, "/a", [Record(raw="Brühlmann 2020, s. Jahrbuch"), Record(raw="Foto: 2020")])
    first, second = unstructured_sightings(catalogue)
    with pytest.raises(DecisionError, match="needs a title"):
        decide(catalogue, "correct", first.key, {"year": 2020})
    action = decide(catalogue, "correct", first.key, {"title": "Sieltore", "year": 2020})
    decide(catalogue, "reject", second.key)
    assert work_titled(catalogue, "Sieltore").sightings[0].key == first.key
    assert unstructured_sightings(catalogue) == []
    undo(catalogue, action, "librarian")
    assert (all_works(catalogue), unstructured_sightings(catalogue)) == ([], [first])


def test_a_clearance_is_for_those_bytes_only(catalogue):
    entry = replace(DIKES, pdf=f"{SITE}/a.pdf")
    see_list(catalogue, "/a", [entry])
    see_document(catalogue, "/a.pdf", paper_of(entry))
    (work,) = all_works(catalogue)
    decide(catalogue, "clear_rights", work.id)
    assert get_work(catalogue, work.id).items[0].cleared
    see_document(catalogue, "/a.pdf", paper_of(entry), body=b"%PDF-1.4 the publisher's version")
    assert not get_work(catalogue, work.id).items[0].cleared


def test_an_edit_based_on_an_older_state_changes_nothing(catalogue, ids):
    seen = get_work(catalogue, ids[0])
    decide(catalogue, "correct", seen.id, {"volume": "1"})
    with pytest.raises(ConflictError), deciding(catalogue, "colleague") as action:
        action.approve(ids[1])
        action.expect(seen.id, seen.revision)
    assert get_work(catalogue, ids[1]).status == "new"


def test_decisions_are_undone_newest_first_and_stay_on_record(catalogue, ids):
    merge = decide(catalogue, "merge", ids)
    approval = decide(catalogue, "approve", ids[0])
    with pytest.raises(ConflictError, match=approval):
        undo(catalogue, merge, "colleague")
    undo(catalogue, approval, "colleague")
    history = [
        (d.kind, d.made_by, d.undone_by)
        for d in decisions_about(catalogue, get_work(catalogue, ids[0]).id)
    ]
    assert history == [("merge", "librarian", None), ("approve", "librarian", "colleague")]


def test_reopening_one_work_does_not_end_the_rejection_of_another(catalogue, ids):
    decide(catalogue, "reject", ids[0])
    decide(catalogue, "approve", ids[1])
    decide(catalogue, "reopen", ids[1])
    decide(catalogue, "merge", ids)
    assert get_work(catalogue, ids[0]).status == "rejected"
