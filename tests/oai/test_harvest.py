from datetime import timedelta

import pytest

from harvester.catalogue.query.works import iter_works
from harvester.catalogue.store import service_state
from harvester.catalogue.store.exclusions import ExclusionKind, add_exclusion
from tests.support.oai_server import DAYS, SECONDS
from tests.support.university import BY_KEY

SNOW = "oai:repository.example:snow"


def titles(catalogue):
    return {work.record.title for work in iter_works(catalogue)}


def a_week_passes(catalogue, source):
    checkpoint = service_state.load_checkpoint(catalogue, source)
    aged = checkpoint._replace(last_full=checkpoint.last_full - timedelta(days=7))
    service_state.save_checkpoint(catalogue, source, aged)


@pytest.mark.parametrize("prefix", ["oai_dc", "mods"])
def test_records_become_works(harvest, catalogue, repository, prefix):
    tally = harvest(metadata_prefix=prefix)
    assert (tally.records, tally.changed, tally.full, repository.errors) == (5, 5, True, [])
    record = next(w.record for w in iter_works(catalogue) if w.record.year == 2019)
    assert record.title == BY_KEY["lists"].title
    assert [name.family for name in record.authors] == ["Müllerschön", "Brandlhuber"]


@pytest.mark.parametrize(
    ("granularity", "bound"), [(SECONDS, "2025-03-11T12:00:00Z"), (DAYS, "2025-03-11")]
)
def test_the_next_harvest_asks_for_changes_only(harvest, server, repository, granularity, bound):
    repository.granularity = granularity
    harvest()
    tally = harvest()
    assert server.requests[1].query["from"] == [bound]
    assert (tally.records, tally.changed, tally.full) == (2, 0, False)
    repository.advance(days=30)
    harvest()
    assert (harvest().records, repository.errors) == (0, ["noRecordsMatch"])


def test_a_record_that_shows_days_after_its_datestamp_is_not_missed(harvest, catalogue, repository):
    harvest()
    repository.advance(days=-5)
    repository.put_work(BY_KEY["heat"])
    repository.advance(days=6)
    assert (harvest().full, BY_KEY["heat"].title in titles(catalogue)) == (False, True)


def test_newest_first_and_changes_during_a_harvest_are_not_missed(harvest, catalogue, repository):
    def deposit_meanwhile(request):
        if "resumptionToken" in request.query:
            repository.interfere = None
            repository.put_work(BY_KEY["heat"])
            repository.advance(hours=2)

    repository.interfere = deposit_meanwhile
    harvest()
    assert BY_KEY["heat"].title not in titles(catalogue)
    assert harvest().changed == 1
    assert BY_KEY["heat"].title in titles(catalogue)


def test_reading_everything_again_changes_nothing(harvest, catalogue):
    harvest()
    before = {(work.id, work.revision) for work in iter_works(catalogue)}
    assert harvest(full=True).changed == 0
    assert {(work.id, work.revision) for work in iter_works(catalogue)} == before


def test_a_changed_record_replaces_the_old_one(harvest, catalogue, repository):
    harvest()
    repository.put(SNOW, title="Corrected beyond recognition", creator="Okonta, Amara", date="2017")
    assert harvest().changed == 1
    assert len(titles(catalogue)) == 5
    assert "Corrected beyond recognition" in titles(catalogue)


def test_a_deleted_record_is_withdrawn_and_may_return(harvest, catalogue, repository):
    harvest()
    repository.delete(SNOW)
    assert harvest().withdrawn == 1
    assert BY_KEY["snow"].title not in titles(catalogue)
    repository.put_work(BY_KEY["snow"])
    harvest()
    assert BY_KEY["snow"].title in titles(catalogue)


@pytest.mark.parametrize("policy", ["no", "transient"])
def test_silent_deletions_are_found_weekly(harvest, catalogue, server, repository, policy):
    repository.deleted_record = policy
    harvest()
    del repository.entries[SNOW]
    assert harvest().withdrawn == 0
    a_week_passes(catalogue, server.url("/oai"))
    assert harvest().withdrawn == 1
    assert len(titles(catalogue)) == 4
    assert not harvest().full


@pytest.mark.parametrize("holding", [False, True])
def test_with_persistent_deletions_only_holdings_are_read_again(
    harvest, catalogue, server, holding
):
    harvest(holding=holding)
    a_week_passes(catalogue, server.url("/oai"))
    assert harvest().full == holding


def test_sets_do_not_withdraw_each_other(harvest, catalogue, repository):
    repository.put_work(BY_KEY["snow"], sets=["ddc:550"])
    repository.put_work(BY_KEY["zoll"], sets=["ddc:900"])
    harvest(set_spec="ddc:550")
    assert harvest(set_spec="ddc:900").withdrawn == 0
    assert titles(catalogue) == {BY_KEY["snow"].title, BY_KEY["zoll"].title}


def test_holdings_cover_earlier_and_later_harvests(harvest, catalogue, repository):
    harvest()
    assert [work.held for work in iter_works(catalogue)] == [False] * 5
    harvest(holding=True)
    repository.put_work(BY_KEY["heat"])
    harvest()
    assert [work.held for work in iter_works(catalogue)] == [True] * 6


def test_excluded_people_stay_out(harvest, catalogue):
    add_exclusion(catalogue, ExclusionKind.PERSON, "Okonta, Amara")
    assert harvest().records == 4
    assert BY_KEY["snow"].title not in titles(catalogue)
