"""What reviewers say about persons holds, and can be undone and erased."""

import pytest
from sqlalchemy import select

from citation_styles import Name
from harvester.catalogue.erasure.sightings import erase, find_traces
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.lists import list_standing
from harvester.catalogue.query.people import UnknownPersonError, get_person
from harvester.catalogue.review.decisions import DecisionError, undo
from harvester.catalogue.review.history import recent_actions
from harvester.catalogue.review.person_decisions import (
    confirm_person,
    deny_person,
    merge_persons,
    name_list_owner,
    split_person,
)
from harvester.catalogue.schema import whole_schema
from harvester.catalogue.store.exclusions import ExclusionKind, add_exclusion, load_exclusions
from harvester.catalogue.store.reparsing import mark_all_pending
from tests.people.institution import HOST, ORCID, title
from tests.support.harvests import record

AUTHORS = (
    *("Anna Müller; Can Kaya", "A. Müller; C. Kaya", "A. Müller"),
    *("Anna Müller; Ida Roth", "Anna Schmidt"),
)
DECISIONS = [
    ("aaaab", lambda uni: (confirm_person, uni.person(0), uni.work(2).id)),
    ("aabaa", lambda uni: (confirm_person, uni.person(0), uni.work(4).id, "Schmidt, Anna")),
    ("abcad", lambda uni: (deny_person, uni.person(0), [uni.work(1).id])),
    ("aabcd", lambda uni: (deny_person, uni.person(0), [uni.work(3).id])),
    ("aabac", lambda uni: (deny_person, uni.person(0), [uni.work(2).id])),
    ("aabac", lambda uni: (deny_person, uni.person(4), [uni.work(4).id])),
    ("aabaa", lambda uni: (merge_persons, uni.person(4), uni.person(0))),
    ("aabcd", lambda uni: (split_person, uni.person(0), [uni.work(0).id, uni.work(1).id])),
]


@pytest.mark.parametrize(("expected", "decision"), DECISIONS)
def test_a_decision_outlasts_a_new_merge_and_is_undone_with_all_ids(any_uni, expected, decision):
    uni = any_uni
    uni.each_alone(*AUTHORS)
    assert uni.first_authors(5) == "aabac"
    before, works = [uni.person(n) for n in range(5)], [uni.work(n).id for n in range(5)]
    action = uni.rule(*decision(uni))
    decided = [uni.person(number) for number in range(5)]
    assert uni.first_authors(5) == expected
    assert all(get_person(uni.catalogue, id_) for id_ in before)
    mark_all_pending(uni.catalogue)
    merge_pending(uni.catalogue)
    assert [uni.person(number) for number in range(5)] == decided
    assert [uni.work(number).id for number in range(5)] == works
    assert recent_actions(uni.catalogue, 0, 1)[0].id == action
    uni.decide("approve", works[0])
    undo(uni.catalogue, action, "Rehbein")
    assert [uni.person(number) for number in range(5)] == before


def test_later_works_follow_a_split_and_the_identifier_stays_behind(uni):
    uni.each_alone("Wei Tang; Can Kaya", "Wei Tang; Ida Roth")
    uni.employ(f"Tang;Wei;{ORCID}")
    uni.rule(split_person, uni.person(0), [uni.work(1).id])
    uni.see("/a", {2: "Wei Tang; Ida Roth"})
    uni.see("/b", {3: "Wei Tang; C. Kaya"})
    assert uni.first_authors(4) == "abba"
    assert [uni.work(number).people[0].orcid for number in range(3)] == [ORCID, "", ""]


def test_a_denied_only_work_stays_apart_from_later_ones_and_from_the_staff_list(uni):
    uni.each_alone("Tanja Oltrogge")
    uni.rule(deny_person, uni.person(0), [uni.work(0).id])
    uni.see("/a", {1: "Tanja Oltrogge"})
    uni.employ(f"Oltrogge;Tanja;{ORCID}")
    assert uni.first_authors(2) == "ab"
    assert [uni.work(number).people[0].orcid for number in range(2)] == ["", ORCID]


def test_confirming_and_denying_decide_on_the_identifier(uni):
    uni.each_alone("Tanja Oltrogge", "T. Oltrogge", "Tim Oltrogge", "Tanja Oltrogge")
    uni.employ(f"Oltrogge;Tanja;{ORCID}")
    uni.rule(confirm_person, uni.person(0), uni.work(1).id)
    uni.rule(deny_person, uni.person(0), [uni.work(3).id])
    assert [uni.work(number).people[0].orcid for number in range(4)] == [ORCID, ORCID, "", ""]


def test_a_decision_holds_when_the_entry_is_read_differently(uni):
    uni.each_alone("Anna Müller", "A. Müller")
    uni.rule(confirm_person, uni.person(0), uni.work(1).id)
    reread = record(title(1), "Can Kaya; A. L. Müller", raw=uni.work(1).record.raw)
    uni.see("/work-1", {1: reread}, on_night=1)
    assert uni.person(1, position=1) == uni.person(0)


def test_the_owner_of_a_list_is_named_and_unnamed(any_uni):
    uni, url = any_uni, f"{HOST}/ag/list"
    uni.each_alone("Anna Müller", "Andreas Müller")
    guessed = record(title(4), "Arbeitsgruppe Moor; Can Kaya", inferred=["authors"])
    guessed.authors[0] = Name("Moor", "Ag")
    uni.see(url, {2: "A. Müller", 3: "", 4: guessed}, owner="Ag Moor", own=0.01)
    assert uni.numbers() == [0, 1]
    action = uni.rule(name_list_owner, url, uni.person(1))
    assert (uni.numbers(), uni.first_authors(5)) == ([0, 1, 2, 3, 4], "abbbb")
    assert list(map(str, uni.work(4).record.authors)) == ["Andreas Müller", "Can Kaya"]
    standing = list_standing(uni.catalogue, url)
    assert standing == (Name("Müller", "Andreas"), True, 1, ["uni-erlenfurt.de/ag"])
    undo(uni.catalogue, action, "Rehbein")
    assert (uni.numbers(), uni.work(3).record.authors) == ([0, 1], [])
    uni.rule(name_list_owner, url, "")
    assert list(map(str, uni.work(4).record.authors)) == ["Can Kaya"]


@pytest.mark.parametrize(
    ("decision", "complaint"),
    [
        (lambda uni: (confirm_person, uni.person(0), uni.work(4).id), "which of its names"),
        (lambda uni: (confirm_person, uni.person(0), uni.work(0).id, "Can Kaya"), "deny that"),
        (lambda uni: (deny_person, uni.person(0), [uni.work(4).id]), "not a work of this"),
        (lambda uni: (merge_persons, uni.person(0), uni.person(1)), "two different"),
        (lambda uni: (split_person, uni.person(4), [uni.work(4).id]), "both sides"),
        (lambda uni: (name_list_owner, f"{HOST}/none", "Ida Roth"), "no list"),
        (lambda uni: (name_list_owner, f"{HOST}/work-0", "Roth"), "given name"),
    ],
)
def test_a_senseless_decision_is_refused(uni, decision, complaint):
    uni.each_alone(*AUTHORS)
    with pytest.raises(DecisionError, match=complaint):
        uni.rule(*decision(uni))


def test_forgetting_leaves_no_row_with_the_name(any_uni):
    uni = any_uni
    uni.each_alone("Eva Weißgerber", "Eva Schmidt", "Ida Roth")
    uni.see("/ag/list", {3: "Can Kaya"})
    uni.employ(f"Weißgerber;Eva;{ORCID};Geographie")
    forgotten = uni.person(0)
    uni.rule(merge_persons, uni.person(1), forgotten)
    uni.rule(name_list_owner, f"{HOST}/ag/list", "Eva Weißgerber")
    add_exclusion(uni.catalogue, ExclusionKind.PERSON, "Weißgerber, Eva")
    target = load_exclusions(uni.catalogue)
    erase(uni.catalogue, target, find_traces(uni.catalogue, target))
    for _ in ("at once", "after the staff list was read again"):
        with uni.catalogue.reading() as connection:
            tables = [t for t in whole_schema().sorted_tables if t.name != "exclusions"]
            rows = str([connection.execute(select(table)).all() for table in tables])
        assert not [trace for trace in ("gerber", ORCID, forgotten, "Geogr") if trace in rows]
        uni.employ(f"Weißgerber;Eva;{ORCID};Geographie")
    with pytest.raises(UnknownPersonError):
        get_person(uni.catalogue, forgotten)
    assert uni.numbers() == [1, 2, 3]
