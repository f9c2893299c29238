import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from harvester.catalogue.merging import merge_pending
from harvester.catalogue.review.decisions import undo
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store import ledger
from harvester.catalogue.store.database import Catalogue, CatalogueError
from harvester.catalogue.store.sightings import NewSighting, store_records
from harvester.core.captures import Provenance
from harvester.delivery.settling import settle
from harvester.delivery.targets.bag import BagFolder
from tests.support.deliveries import TITLES, Library
from tests.support.deposit_server import SECRET, SECRET_VARIABLE
from tests.support.harvests import night, record, work_titled
from tests.support.opus_server import OpusServer
from tests.support.server import Reply

LOGIN_PAGE = "<html><body><form>Please log in</form></body></html>"


class Killed(BaseException):
    """Nothing catches it, so nothing is tidied up."""


def kill(*_):
    raise Killed


def on_post(reply):
    return lambda request: reply if request.method == "POST" else None


def posts(archive):
    return [request for request in archive.requests if request.method == "POST"]


def test_a_second_night_sends_nothing(library, archive):
    library.add_several(2)
    first = library.deliver()
    archive.requests.clear()
    second = library.deliver()
    assert (first.delivered, first.failures, second.delivered) == (2, 0, 0)
    assert sorted(item.title for item in archive.queue) == sorted(TITLES[:2])
    assert archive.requests == []


def test_a_reply_lost_after_storing_makes_no_second_deposit(library, archive):
    library.add()
    archive.lose_next_reply = True
    nights = [library.deliver() for _ in range(3)]
    assert len(archive.items) == 1
    outcomes = [(report.delivered, len(report.targets[0].unknown)) for report in nights]
    can_be_asked = archive.settings["type"] in ("dspace", "invenio")
    assert outcomes == ([(1, 0), (0, 0), (0, 0)] if can_be_asked else [(0, 1)] * 3)


@pytest.mark.parametrize("name", ["dspace", "invenio"])
def test_a_kill_before_the_receipt_is_reconciled(library, name, request, monkeypatch):
    archive = request.getfixturevalue(name)
    library.add_with_file()
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr("harvester.delivery.courier.Courier._accept", kill)
        library.deliver()
    (delivered,) = library.deliver().targets[0].delivered
    assert delivered.files == ["paper.pdf"]
    assert [item.id in delivered.remote_id for item in archive.items] == [True]


@pytest.mark.parametrize(
    "reply",
    [
        Reply("<h1>Error</h1>", status=500),
        Reply(LOGIN_PAGE),
        Reply(LOGIN_PAGE, status=201),
        Reply(status=302, headers={"Location": "/login"}),
    ],
)
def test_only_a_receipt_counts_as_success(library, archive, reply):
    work = library.add()
    archive.interfere = on_post(reply)
    report = library.deliver()
    assert (report.delivered, report.failures, len(posts(archive))) == (0, 1, 1)
    assert ledger.entries_of(library.catalogue, work.id)[0].state in ("unknown", "failed")


@pytest.mark.parametrize("name", ["dspace", "opus", "eprints"])
def test_an_unknown_outcome_waits_for_a_person(library, name, request):
    archive = request.getfixturevalue(name)
    work = library.add()
    archive.interfere = on_post(Reply(status=502))
    library.deliver()
    archive.interfere = lambda request: None
    (problem,) = library.deliver().targets[0].unknown
    assert "HTTP 502" in problem.reason and len(posts(archive)) == 1
    settle(library.catalogue, work.id, stored=False)
    assert library.deliver().delivered == len(archive.items) == 1


def test_a_timeout_is_an_unknown_outcome(library, opus):
    library.add()
    library.use(opus, timeout=0.5)
    given_up = threading.Event()
    opus.interfere = lambda request: request.method == "POST" and not given_up.wait(20)
    (problem,) = library.deliver().targets[0].unknown
    given_up.set()
    assert "no answer in time" in problem.reason


def test_the_holdings_settle_an_unknown_outcome(library, opus):
    work = library.add()
    opus.lose_next_reply = True
    library.deliver()
    held = NewSighting(Provenance(opus.url("/oai"), night(1)), "oai:1", record(TITLES[0]))
    store_records(library.catalogue, SightingKind.OAI, [held], holding=True)
    merge_pending(library.catalogue)
    assert library.deliver().failures == 0
    assert ledger.entries_of(library.catalogue, work.id)[0].state == "delivered"


def test_a_refused_work_is_tried_again_but_last(library, archive):
    library.add_several(2)
    refusals = [Reply(status=400)]
    archive.interfere = lambda request: request.method == "POST" and refusals and refusals.pop()
    (failed,) = library.deliver().targets[0].failed
    library.add(TITLES[2])
    second = library.deliver().targets[0].delivered
    assert [sent.work_id == failed.work_id for sent in second] == [False, True]
    assert len(archive.queue) == 3


def test_a_failing_server_is_given_up(library, archive):
    library.add_several(5)
    archive.interfere = on_post(Reply(status=500))
    target = library.deliver().targets[0]
    assert (len(posts(archive)), target.not_tried) == (3, 2)
    assert "3 failures in a row" in target.error


def test_a_wrong_secret_costs_one_request_and_stops_no_other_target(library, archive, monkeypatch):
    library.add_several(3)
    library.settings["targets"].append({"type": "bagit"})
    monkeypatch.setenv(SECRET_VARIABLE, "wrong")
    server, bags = library.deliver().targets
    assert "HTTP 40" in server.error and len(archive.requests) == 1
    assert (server.not_tried, server.unknown, len(bags.delivered)) == (3, [], 3)
    monkeypatch.setenv(SECRET_VARIABLE, SECRET)
    assert [len(target.delivered) for target in library.deliver().targets] == [3, 0]


def test_a_server_that_goes_down_meanwhile_leaves_no_doubt(library):
    library.add_several(2)
    with OpusServer() as opus:
        library.use(opus)

        def answer_and_go_down(request):
            opus.__exit__()
            return replace(opus.route(request), headers={"Connection": "close"})

        opus.interfere = answer_and_go_down
        target = library.deliver().targets[0]
    assert "refused" in target.error
    assert (len(target.failed), target.unknown, target.not_tried) == (1, [], 1)


def test_a_secret_that_the_server_repeats_is_kept_out(library, archive):
    work = library.add()

    def repeat(request):
        words = f"bad {request.headers['Authorization']} {SECRET}"
        xml, json = f"<error><summary>{words}</summary></error>", f'{{"message": "{words}"}}'
        return request.method == "POST" and Reply(json if "/api/" in request.path else xml, 400)

    archive.interfere = repeat
    said = repr(library.deliver()) + repr(ledger.entries_of(library.catalogue, work.id))
    assert "*** ***" in said
    assert SECRET not in said and archive.requests[0].headers["Authorization"] not in said


@pytest.mark.parametrize("moment", ["writing", "renaming", "receipt"])
def test_a_bag_appears_once_whenever_the_run_is_killed(library, moment, monkeypatch):
    work = library.add()
    points = {
        "writing": (BagFolder, "write"),
        "renaming": (Path, "rename"),
        "receipt": ("harvester.delivery.courier.Courier._accept",),
    }
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(*points[moment], kill)
        library.deliver()
    was_collected = library.bag(work).exists()
    shutil.rmtree(library.bag(work), ignore_errors=True)
    report = library.deliver()
    assert was_collected == (moment == "receipt")
    assert (report.delivered, report.failures) == (1, 0)
    assert list(library.outbox.iterdir()) == ([] if was_collected else [library.bag(work)])


def test_two_deliveries_at_once_send_each_work_once(catalogue, catalogue_location, library, opus):
    library.catalogue = catalogue
    library.add_several(2)
    in_flight, may_answer = threading.Event(), threading.Event()

    def hold(request):
        if request.method == "POST":
            in_flight.set()
            may_answer.wait(60)

    opus.interfere = hold
    with ThreadPoolExecutor() as pool, Catalogue.open(catalogue_location) as second_catalogue:
        rival = Library(second_catalogue, library.folder)
        rival.use(opus)
        first = pool.submit(library.deliver)
        assert in_flight.wait(60)
        with pytest.raises(CatalogueError, match="another process is delivering"):
            rival.deliver()
        may_answer.set()
        assert (first.result().delivered, rival.deliver().delivered) == (2, 0)
    assert len(opus.items) == 2


def test_a_merged_work_counts_as_delivered_and_is_reported_once(catalogue, library):
    library.catalogue = catalogue
    older, sent = library.add(TITLES[0], confidence=0.1), library.add(TITLES[1])
    library.deliver()
    merge = library.decide("merge", [older.id, sent.id])
    approval = library.decide("approve", older.id)
    report = library.deliver()
    assert report.delivered == 0 and f"merged into {older.id}" in report.warnings[0]
    assert library.deliver().warnings == []
    assert [entry.work_id for entry in ledger.entries_of(catalogue, older.id)] == [sent.id]
    for action in (approval, merge):
        undo(catalogue, action.id, "Rehbein")
    assert library.deliver().delivered == 0


def test_the_ledger_itself_refuses_a_second_or_stale_claim(catalogue, library):
    library.catalogue = catalogue
    work = library.add()
    library.deliver()
    (entry,) = ledger.entries_of(catalogue, work.id)
    assert not ledger.claim(catalogue, entry, work.id, work.revision)
    assert not ledger.claim(catalogue, replace(entry, target="other"), work.id, work.revision - 1)
    assert ledger.claim(catalogue, replace(entry, target="other"), work.id, work.revision)


def test_the_delivered_half_of_a_split_work_is_not_sent_again(library):
    weak, strong = library.add(TITLES[0], confidence=0.2), library.add(TITLES[1], confidence=1.0)
    library.decide("merge", [weak.id, strong.id])
    library.decide("approve", weak.id)
    library.deliver()
    merged = library.current(weak)
    sent = [s.key for s in merged.sightings if s.record.title == merged.record.title]
    library.decide("split", merged.id, sent)
    report = library.deliver()
    assert report.delivered == 0
    assert [(entry.work_id, entry.wait.reason) for entry in report.waiting] == [
        (work_titled(library.catalogue, merged.record.title).id, "resembles-delivered")
    ]


def test_a_correction_is_reported_and_never_sent(library, archive):
    work = library.add()
    library.deliver()
    library.decide("correct", work.id, {"year": 2019})
    archive.requests.clear()
    assert library.deliver(dry_run=True).warnings == (warnings := library.deliver().warnings)
    assert len(warnings) == 1 and "year corrected to 2019" in warnings[0]
    assert archive.requests == []


def test_a_rejection_during_the_run_is_obeyed(library, opus):
    works = library.add_several(2)

    def reject_all(request):
        for work in works if request.method == "POST" else ():
            library.decide("reject", work.id)

    opus.interfere = reject_all
    assert library.deliver().delivered == len(opus.items) == 1
    assert "rejected" in library.deliver().warnings[0]
