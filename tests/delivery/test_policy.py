"""What goes out, and why the rest waits."""

import json
from collections import defaultdict

import pytest

from extractor.papers.paper import Author
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store import ledger
from harvester.catalogue.store.sightings import NewSighting, store_records, withdraw_records
from harvester.core.captures import Provenance
from harvester.delivery import Policy, Wait, WaitReason
from tests.support.deliveries import CC_BY, TITLES
from tests.support.harvests import all_works, night, paper_of, record, see_document, see_list


def take_from(library, kind, title, holding=False):
    sighting = NewSighting(Provenance("/home/rehbein/old.bib", night(0)), title, record(title))
    store_records(library.catalogue, kind, [sighting], holding=holding)
    merge_pending(library.catalogue)


def approve_all(library):
    for work in all_works(library.catalogue):
        library.decide("approve", work.id)


def with_staff(library, rows):
    path = library.settings["staff_list"] = library.folder / "staff.csv"
    path.write_text(f"Nachname;Vorname;Von;Bis;ORCID\n{rows}\n")


def affiliated(*affiliations):
    names = (("Jutta", "Brühlmann"), ("Arne", "Oltrogge"))
    return {
        "authors": [
            Author(given=given, family=family, affiliations=[place] if place else [])
            for (given, family), place in zip(names, affiliations, strict=True)
        ]
    }


def test_held_rejected_and_foreign_works_neither_go_nor_wait(library):
    library.add(TITLES[0])
    take_from(library, SightingKind.OAI, TITLES[0], holding=True)
    take_from(library, SightingKind.OAI, TITLES[1], holding=True)
    take_from(library, SightingKind.OAI, TITLES[2])
    approve_all(library)
    library.decide("reject", library.add(TITLES[3]).id)
    report = library.deliver()
    assert (report.delivered, report.waiting, report.already_held) == (0, [], 1)


def import_one(library):
    take_from(library, SightingKind.IMPORT, TITLES[0])


def delete_a_holding(library):
    take_from(library, SightingKind.OAI, TITLES[0], holding=True)
    library.add()
    withdraw_records(library.catalogue, "/home/rehbein/old.bib", [TITLES[0]])
    merge_pending(library.catalogue)


def meet_a_paper(library):
    see_document(library.catalogue, "/a.pdf", paper_of(record(TITLES[0])), store=library.store)


def lose_an_entry(library):
    library.add()
    see_list(library.catalogue, "/list-1", [], on_night=1)


def doubt_an_entry(library):
    library.add(confidence=0.4)


def demand_approval(library):
    library.add()
    library.settings["send"] = "approved"


def employ_others(library):
    library.add()
    with_staff(library, "Brühlmann;Katrin")


def employ_later(library):
    library.add()
    with_staff(library, "Bruehlmann;Jutta;2022")


def affiliate_elsewhere(library):
    library.add_with_file(paper=affiliated("Hochschule Moorwerder", "Deichamt Süd"))
    library.settings["institution"] = "Universität Erlenfurt"
    with_staff(library, "Brühlmann;Jutta")


@pytest.mark.parametrize(
    ("arrange", "reason"),
    [
        (delete_a_holding, "deleted-from-archive"),
        (import_one, "imported"),
        (meet_a_paper, "unclaimed-paper"),
        (lose_an_entry, "gone"),
        (doubt_an_entry, "low-confidence"),
        (demand_approval, "not-approved"),
        (employ_others, "no-staff-author"),
        (employ_later, "outside-employment"),
        (affiliate_elsewhere, "other-affiliation"),
    ],
)
def test_a_work_waits_until_it_is_approved(library, arrange, reason):
    arrange(library)
    report = library.deliver()
    (work,), (waiting,) = all_works(library.catalogue), report.waiting
    assert (report.delivered, waiting.wait.reason) == (0, reason)
    assert Policy(library.catalogue, library.config).why_waiting(work) == waiting.wait
    assert str(waiting.wait)
    approve_all(library)
    assert library.deliver().delivered == 1
    assert "rehbein" not in (library.bag(work) / "data/provenance.txt").read_text().lower()


@pytest.mark.parametrize("reason", WaitReason)
def test_every_reason_has_a_wording(reason):
    assert " " in str(Wait(reason, defaultdict(str)))


@pytest.mark.parametrize("verdict", [None, "reject"])
def test_of_a_doubtful_pair_only_the_surer_goes_out_and_only_if_the_other_is_open(library, verdict):
    weaker = library.add("Editorial", authors="Jutta Brühlmann", container="", confidence=0.95)
    entry = record("Editorial", authors="Jutta Brühlmann", container="Küste", confidence=0.96)
    see_list(library.catalogue, "/other", [entry])
    if verdict:
        library.decide(verdict, weaker.id)
    assert library.deliver().delivered == (not verdict)
    if not verdict:
        library.decide("approve", weaker.id)
    assert (library.deliver().delivered, library.waiting()) == (0, ["doubtful-match"])


def test_a_conference_paper_beside_its_article_waits_for_an_approval(library):
    title = "Counting seals on sandbanks from the air"
    library.add(title, container="Journal of Seals", volume="3", pages="1-9", confidence=0.96)
    paper = {"type": "paper-conference", "container": "Proc. Ocean Sensing", "pages": "40-44"}
    see_list(library.catalogue, "/other", [record(title, **paper, confidence=0.95)])
    assert (library.deliver().delivered, library.waiting()) == (1, ["twin"])
    approve_all(library)
    assert library.deliver().delivered == 1


def test_a_doubtful_match_waits_even_if_approved(library):
    first = library.add("Editorial", authors="Jutta Brühlmann", container="")
    entry = record("Editorial", authors="Jutta Brühlmann", container="Küstenforschung")
    see_list(library.catalogue, "/other", [entry])
    approve_all(library)
    assert library.waiting() == ["doubtful-match"] * 2
    library.decide("keep_apart", first.id, library.current(first).relatives[0].work_id)
    assert library.deliver().delivered == 2


@pytest.mark.parametrize(
    ("staff", "affiliations"),
    [
        ("Brühlmann;J.;2010;2020", ("", "")),  # It appeared in the year after she left.
        ("Brühlmann;Jutta;2001;2005\nBrühlmann;Jutta;2020", ("", "")),
        ("Wendt;Ole", ("Deichamt Süd", "Institut für Küste, Universitaet Erlenfurt")),
        ("Brühlmann;Jutta;2020", ("Deichamt Süd", "Deichamt Süd")),
        ("Brühlmann;Jutta", ("", "Deichamt Süd")),
    ],
)
def test_a_work_is_ours(library, staff, affiliations):
    library.add_with_file(paper=affiliated(*affiliations))
    library.settings["institution"] = ["Erlenfurt University", "Universität Erlenfurt"]
    with_staff(library, staff)
    assert library.deliver().delivered == 1


@pytest.mark.parametrize(
    ("authors", "others", "matched"),
    [
        ("J. Brühlmann", "", True),
        ("J. Brühlmann", "Brühlmann;Jens", False),
        ("J. Brühlmann", "Brühlmann;Jens;1990;1995", True),
        ("Jutta Brühlmann", "Brühlmann;Jens", True),
        ("Brühlmann", "", False),
        ("Jut Brühlmann", "", False),
        ("J. Brühlmann; J. Brühlmann", "", False),
    ],
)
def test_an_orcid_goes_along_only_if_one_person_fits(library, authors, others, matched):
    library.add(authors=authors)
    with_staff(library, f"Brühlmann;Jutta;;;0000-0002-1825-0097\n{others}")
    (planned,) = library.deliver(dry_run=True).targets[0].delivered
    assert ("0000-0002-1825-0097" in planned.preview) == matched


@pytest.mark.parametrize("printed", ["J. Brühlmann", "J. K. Brühlmann"])
def test_an_initial_gets_no_orcid_beside_a_namesake(library, printed):
    library.add(authors=printed)
    library.add(TITLES[1], authors="Jonas K. Brühlmann")
    with_staff(library, "Brühlmann;Jutta;;;0000-0002-1825-0097")
    library.decide("approve", all_works(library.catalogue)[0].id)
    library.decide("approve", all_works(library.catalogue)[1].id)
    planned = library.deliver(dry_run=True).targets[0].delivered
    assert ["0000-0002-1825-0097" in deposit.preview for deposit in planned] == [False, False]


def test_editing_a_volume_does_not_make_its_chapters_ours(library):
    library.add(authors="Ida Fremd", editors=record("").authors, type="chapter")
    with_staff(library, "Brühlmann;Jutta")
    assert library.waiting() == ["no-staff-author"]


@pytest.mark.parametrize(
    ("licence", "cleared", "setting", "sent"),
    [
        (CC_BY, False, False, True),
        ("https://creativecommons.org/publicdomain/zero/1.0/", False, False, True),
        ("", False, False, False),
        ("https://publisher.example/terms?see=creativecommons.org/licenses/by/4.0/", 0, 0, False),
        ("", True, False, True),
        ("", False, True, True),
    ],
)
def test_a_file_goes_only_with_a_right_to_it(library, licence, cleared, setting, sent):
    work = library.add_with_file(paper={"license": licence})
    library.settings["send_uncleared_files"] = setting
    if cleared:
        library.decide("clear_rights", work.id)
    (delivered,) = library.deliver().targets[0].delivered
    assert bool(delivered.files) == (library.bag(work) / "data/paper.pdf").exists() == sent


@pytest.mark.parametrize("is_missing", [True, False])
def test_a_lost_or_damaged_file_fails_its_work_alone(library, is_missing):
    work = library.add_with_file()
    library.add(TITLES[1])
    (path,) = (library.folder / "files").rglob("*.pdf")
    path.unlink() if is_missing else path.write_bytes(b"%PDF")
    target = library.deliver().targets[0]
    assert [(p.work_id, str(path) in p.reason) for p in target.failed] == [(work.id, True)]
    assert len(target.delivered) == 1


def test_what_one_target_lacks_keeps_it_from_no_other(library, invenio):
    library.add(year=None)
    library.settings["targets"].append({"type": "bagit"})
    report = library.deliver()
    assert [len(target.delivered) for target in report.targets] == [0, 1]
    assert report.waiting[0].wait.values == {"target": "invenio", "fields": "year"}


def test_the_cap_spreads_works_over_nights(library):
    library.add_several(5)
    library.settings["max_per_night"] = 2
    nights = [library.deliver().targets[0] for _ in range(4)]
    assert [(len(n.delivered), n.over_cap) for n in nights] == [(2, 3), (2, 1), (1, 0), (0, 0)]


def test_a_dry_run_shows_what_is_then_sent_and_changes_nothing(library, invenio):
    library.add_with_file(inferred=["year"])
    library.add(TITLES[3], year=1999)
    library.settings |= {"max_per_night": 1, "targets": [{"type": "bagit"}, invenio.settings]}
    (bag,), (draft,) = (target.delivered for target in library.deliver(dry_run=True).targets)
    assert not library.outbox.exists() and invenio.requests == []
    assert ledger.entries_by_work(library.catalogue) == {}
    library.deliver()
    (data,) = library.outbox.glob("*/data")
    assert bag.preview == (data / "metadata.json").read_text() and bag.files == ["paper.pdf"]
    assert json.loads(draft.preview)["metadata"] == invenio.queue[0].metadata["metadata"]
    assert "Inferred, not printed in the entry: year" in invenio.queue[0].metadata["comment"]


@pytest.mark.parametrize("fate", ["delivered", "rejected"])
@pytest.mark.parametrize("verdict", ["merge", "keep_apart", "approve"])
def test_an_entry_edited_into_another_work_waits(library, fate, verdict):
    old = library.add(volume="12", pages="1-10")
    library.deliver() if fate == "delivered" else library.decide("reject", old.id)
    edited = record(TITLES[0], year=2022, volume="13", pages="33-44")
    see_list(library.catalogue, "/list-1", [edited], on_night=1)
    (waiting,) = library.deliver().waiting
    assert waiting.wait == Wait(WaitReason.DOUBTFUL_MATCH, {"other": old.id})
    ids = [waiting.work_id, old.id]
    library.decide(verdict, *{"merge": [ids], "keep_apart": ids, "approve": ids[:1]}[verdict])
    assert library.deliver().delivered == (verdict != "merge")


def test_the_paper_that_replaces_its_preprint_goes_out(library):
    library.add(type="article", container="arXiv")
    library.deliver()
    see_list(library.catalogue, "/list-1", [record(TITLES[0], year=2022)], on_night=1)
    assert library.deliver().delivered == 1
