"""Harvests, decisions, undoing and deliveries in any order keep the catalogue's promises."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import get_work, iter_works
from harvester.catalogue.review.decisions import DecisionError, undo
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store import ledger
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.reparsing import mark_all_pending
from tests.support.deliveries import TITLES, Library
from tests.support.harvests import record, see_list

SEEDS = range(4)
STEPS = 40
EVERY_WORK = Selection(statuses=[WorkStatus.NEW, WorkStatus.APPROVED, WorkStatus.REJECTED])
SPELLINGS = (
    {},
    {"volume": "12", "pages": "1-10"},
    {"year": 2022},
    {"year": 2024},
    {"authors": "J. Bruehlmann"},
    {"container": "Wattenmeer"},
)


class Walk:
    def __init__(self, library, seed):
        self.library, self.catalogue = library, library.catalogue
        self.random = random.Random(seed)
        self.night, self.ids, self.actions = 0, set(), []

    def works(self):
        return sorted(iter_works(self.catalogue, EVERY_WORK), key=lambda work: work.id)

    def work_of(self):
        return {sighting.key: work for work in self.works() for sighting in work.sightings}

    def harvest(self):
        before = self.work_of()
        entries = []
        for title in self.random.sample(TITLES[:4], self.random.randint(1, 3)):
            spelling = self.random.choice(SPELLINGS)
            entries.append(replace(record(title, **spelling), raw=f"{title} {spelling}"))
        self.night += 1
        see_list(self.catalogue, f"/{self.random.randrange(4)}", entries, self.night)
        self.check_decisions_hold(before)

    def rematch(self):
        before = self.work_of()
        for _ in range(2):
            mark_all_pending(self.catalogue)
            merge_pending(self.catalogue)
        self.check_decisions_hold(before)
        settled = self.works()
        mark_all_pending(self.catalogue)
        merge_pending(self.catalogue)
        assert self.works() == settled

    def decide(self):
        one, other = (self.random.choice(self.works()) for _ in range(2))
        keys, other_keys = ([s.key for s in work.sightings] for work in (one, other))
        leaving = self.random.sample(keys, max(1, len(keys) // 2))
        staying = sorted(set(keys) - set(leaving))
        verb, arguments, holds = self.random.choice(
            [
                ("approve", [one.id], lambda of: of[keys[0]].status == "approved"),
                ("reject", [one.id], lambda of: of[keys[0]].status == "rejected"),
                ("reopen", [one.id], lambda of: of[keys[0]].id == of[keys[-1]].id),
                ("correct", [one.id, {"issue": "7"}], lambda of: of[keys[0]].record.issue == "7"),
                ("merge", [[one.id, other.id]], lambda of: of[keys[0]] == of[other_keys[0]]),
                ("keep_apart", [one.id, other.id], lambda of: of[keys[0]] != of[other_keys[0]]),
                ("split", [one.id, leaving], lambda of: of[leaving[0]] != of[staying[0]]),
            ]
        )
        with suppress(DecisionError):
            action = self.library.decide(verb, *arguments)
            assert holds(self.work_of()), verb
            self.actions.append((action.id, holds))

    def undo(self):
        if self.actions:
            undo(self.catalogue, self.actions.pop()[0], "librarian")

    def check_decisions_hold(self, before):
        after = self.work_of()
        assert all(holds(after) for _, holds in self.actions if holds(before))

    def deliver(self):
        sent = ledger.entries_by_work(self.catalogue)
        planned = self.library.deliver().targets[0].delivered
        gone_out = {*sent, *(deposit.work_id for deposit in planned)}
        for work in (get_work(self.catalogue, deposit.work_id) for deposit in planned):
            assert work.id not in sent and work.status != "rejected"
            assert gone_out.isdisjoint(
                r.work_id for r in work.relatives if r.relation == "doubtful"
            )
        assert self.library.deliver().delivered == 0

    def check_ids(self):
        works = self.works()
        self.ids |= {work.id for work in works}
        assert {get_work(self.catalogue, id_).id for id_ in self.ids} == {work.id for work in works}
        assert all(work.sightings for work in works)
        pairs = Counter(frozenset((w.id, r.work_id)) for w in works for r in w.relatives)
        assert set(pairs.values()) <= {2}


@pytest.mark.parametrize("seed", SEEDS)
def test_ids_resolve_decisions_hold_and_merging_settles(tmp_path, seed):
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        walk = Walk(Library(catalogue, tmp_path), seed)
        walk.harvest()
        steps = {walk.harvest: 5, walk.decide: 5, walk.undo: 2, walk.rematch: 1, walk.deliver: 1}
        for step in walk.random.choices(list(steps), list(steps.values()), k=STEPS):
            step()
            walk.check_ids()
