"""Ours or not."""

import random

import pytest
from sqlalchemy import event

from harvester.catalogue.merging import merge_pending
from harvester.catalogue.people.ownership import LIKELY_OWN, PLAINLY_FOREIGN, WELL_KNOWN_LISTS
from harvester.catalogue.query.lists import list_standing
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store.database import Catalogue
from tests.people.institution import HOST, Institution, stranger, title
from tests.support.harvests import record

READINGS = {number: f"{stranger(number)}; {stranger(-number - 1)}" for number in range(20)}
UNDECIDED = 0.5


def furnish(uni, lists=WELL_KNOWN_LISTS):
    """Plainly own lists. The first is that of `stranger("staff 0")`."""
    for page in range(lists):
        owner = stranger(f"staff {page}")
        numbers = range(100 + 3 * page, 103 + 3 * page)
        entries = {n: record(title(n), owner, container=title(-n)) for n in numbers}
        uni.see(f"/team/{owner.replace(' ', '-')}/", entries, owner=owner, merge=False)
    merge_pending(uni.catalogue)


def test_a_lone_list_of_one_recurring_author_is_ours(uni):
    furnish(uni)
    entries = {number: f"Ida Roth; {others}" for number, others in READINGS.items() if number < 5}
    uni.see("https://moorkunde.example/list", entries, own=0.8)
    assert min(uni.work(number).ownership for number in entries) >= LIKELY_OWN


def test_a_list_of_strangers_waits_whatever_its_page_says(uni):
    furnish(uni)
    uni.see("/publikationen", READINGS)
    assert max(uni.work(number).ownership for number in READINGS) < LIKELY_OWN
    assert set(uni.waiting()) <= {"doubtful-ownership"}
    assert uni.work(0).record.confidence == pytest.approx(0.9 * uni.work(0).ownership, abs=0.001)


def test_readings_are_set_aside_until_an_own_list_or_a_reviewer_claims_them(any_uni):
    uni = any_uni
    uni.see("/seminar", READINGS, own=0.02)
    assert (uni.numbers(), uni.numbers(statuses=[WorkStatus.FOREIGN])) == ([], [*READINGS])
    assert list_standing(uni.catalogue, f"{HOST}/seminar").ownership < PLAINLY_FOREIGN
    id_, teacher = uni.work(0).id, stranger(0)
    uni.see("/own", {0: READINGS[0], 30: teacher, 31: teacher}, owner=teacher)
    uni.decide("approve", uni.work(1).id)
    uni.decide("reopen", uni.work(2).id)
    assert uni.numbers() == [0, 1, 2, 30, 31]
    assert (uni.work(0).id, len(uni.work(0).sightings)) == (id_, 2)
    assert (uni.deliver().delivered, uni.waiting()) == (4, ["doubtful-ownership"])


def test_a_work_that_has_gone_out_is_never_set_aside(uni):
    uni.see("/list", {0: READINGS[0]})
    assert uni.deliver().delivered == 1
    uni.see("/list", READINGS, own=0.02, on_night=1)
    assert uni.numbers() == [0]


def test_what_stands_on_every_page_is_one_sighting_s_worth(uni):
    uni.see("/a", {0: "Ida Roth"}, own=UNDECIDED)
    once = uni.work(0).ownership
    for page in range(5):
        uni.see(f"/b{page}", {0: "Ida Roth"}, own=UNDECIDED)
    assert uni.work(0).ownership == once < LIKELY_OWN


@pytest.mark.parametrize("source", ["an own list", "the staff list"])
def test_a_known_author_speaks_for_an_entry_but_not_as_its_editor(uni, source):
    furnish(uni)
    chapter = record(title(1), stranger(1), editors=record("", "Ida Roth").authors, type="chapter")
    uni.see("/news", {0: "I. Roth"}, own=UNDECIDED)
    uni.see("/book", {1: chapter}, own=UNDECIDED)
    before = uni.work(0).ownership
    if source == "an own list":
        uni.see("/~iroth/", dict.fromkeys(range(50, 55), "Ida Roth"), owner="Ida Roth")
    else:
        uni.employ("Roth;Ida")
    assert uni.work(0).ownership > before == uni.work(1).ownership


def test_a_stranger_s_chapter_waits_on_the_list_of_its_volume_s_editor(uni):
    edited = {"editors": record("", "I. Roth").authors, "type": "chapter"}
    chapters = {
        n: record(title(n), name, **edited) for n, name in enumerate(["Ole Weit", "I. Roth"])
    }
    uni.see("/~roth/", chapters | dict.fromkeys(range(2, 9), "Ida Roth"), owner="Ida Roth")
    assert uni.work(0).ownership < LIKELY_OWN < uni.work(1).ownership
    uni.employ("Weit;Ole")
    assert uni.work(0).ownership > LIKELY_OWN


def test_a_work_without_authors_waits(uni):
    uni.see("/list", {0: "Ida Roth", 1: ""})
    assert uni.waiting() == ["no-author"]


def _random_pages(draw):
    names = [f"{given} {family}" for family in ("Roth", "Tang") for given in ("Ida", "Ines", "I.")]
    names += ["I. M. Roth", "Can Kaya", "C. Kaya", *map(stranger, range(8))]
    works = ["; ".join(draw.sample(names, draw.randint(1, 3))) for _ in range(40)]
    return [
        {
            "path": f"/~{draw.choice(['roth', 'tang', 'lab'])}/{page}",
            "entries": {n: works[n] for n in draw.sample(range(40), draw.choice([1, 2, 8]))},
            "owner": draw.choice(["", "Ida Roth", "Ines Tang"]),
            "own": draw.choice([0.05, 0.5, 0.99]),
        }
        for page in range(12)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_pages_does_not_matter(tmp_path, seed):
    draw = random.Random(seed)
    pages, outcomes = _random_pages(draw), []
    for merge in (False, True):
        with Catalogue.open(tmp_path / f"{merge}.db", create=True) as catalogue:
            uni = Institution(catalogue, tmp_path)
            for page in draw.sample(pages, len(pages)):
                uni.see(**page, merge=merge)
            merge_pending(catalogue)
            works, people = uni.works(statuses=list(WorkStatus)), {}
        for work in works:
            for place, one in enumerate(work.people):
                people.setdefault(one.person_id, set()).add((work.record.title, place))
        judged = {work.record.title: (work.ownership, work.status, work.units) for work in works}
        outcomes.append((judged, set(map(frozenset, people.values()))))
    assert outcomes[0] == outcomes[1]


def test_the_cost_follows_what_changed(tmp_path):
    """Counted in steps of SQLite's virtual machine, which no load can change."""
    costs = []
    for lists in (WELL_KNOWN_LISTS, 10 * WELL_KNOWN_LISTS):
        with Catalogue.open(tmp_path / f"{lists}.db", create=True) as catalogue:
            uni, steps = Institution(catalogue, tmp_path), []
            count = lambda steps=steps: steps.append(1)  # noqa: E731
            event.listen(
                catalogue.engine,
                "checkout",
                lambda connection, *_, count=count: connection.set_progress_handler(count, 100),
            )
            furnish(uni, lists)
            whole = len(steps)
            uni.see("/new", dict.fromkeys(range(5), stranger("staff 0")))
            costs.append((whole, len(steps) - whole))
    (small, small_night), (large, large_night) = costs
    assert large <= 12 * small
    assert large_night <= 1.5 * small_night


def test_a_like_family_name_does_not_count_as_staff(uni):
    uni.each_alone("Tim Bauer", "Anna Mueller")
    uni.employ("Baur;Tim", "Müller;Anna")
    assert uni.waiting() == ["no-staff-author"]


def test_the_initial_of_a_known_namesake_does_not_count_as_staff(uni):
    uni.each_alone("Thomas C. Oltrogge; Can Kaya", "T. C. Oltrogge; C. Kaya", "Tanja Oltrogge")
    uni.employ("Oltrogge;Tanja")
    assert uni.waiting() == ["no-staff-author"] * 2


@pytest.mark.parametrize(
    ("fields", "weakest"),
    [
        ({"field_confidence": {"title": 0.9, "pages": 0.4}, "pages": "3"}, "pages"),
        ({"container": ""}, "container"),
    ],
)
def test_an_uncertain_work_says_which_field_is_in_doubt(uni, fields, weakest):
    uni.see("/list", {0: record(title(0), confidence=0.5, **fields)})
    (waiting,) = uni.deliver().waiting
    assert str(waiting.wait).endswith(f"check its {weakest}")


def test_what_the_first_release_read_waits_until_it_is_read_again(uni):
    uni.see("/list", {0: record(title(0), confidence=0.99)}, merge=False)
    with uni.catalogue.writing() as connection:
        connection.execute(sightings.update(), {"parser_version": "8"})
    merge_pending(uni.catalogue)
    assert uni.waiting() == ["low-confidence"]
    uni.see("/list", {0: record(title(0), confidence=0.98)}, on_night=1)
    assert uni.waiting() == []
