"""Repositories that misbehave. The kind of database makes no difference here."""

import itertools
import re

import pytest

from harvester.catalogue.store import service_state
from harvester.core.errors import HarvesterError
from harvester.sources.oai import harvest_repository
from tests.support.server import Reply
from tests.support.university import BY_KEY

pytestmark = pytest.mark.parametrize("catalogue_location", ["sqlite"], indirect=True)


def rewrite_replies(server, repository, pattern, replacement):
    def rewritten(request):
        return Reply(re.sub(pattern, replacement, repository(request).body.decode()))

    server.pages["/oai"] = rewritten


def error_reply(code, status=200):
    body = (
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
        f'<responseDate>2025-04-01T00:00:00Z</responseDate><error code="{code}"/></OAI-PMH>'
    )
    return Reply(body.encode(), status)


def on_third_page(reply):
    pages = []

    def interfere(request):
        if "metadataPrefix" in request.query:
            pages.clear()
        pages.append(request)
        return reply if len(pages) >= 3 and "resumptionToken" in request.query else None

    return interfere


def test_an_empty_token_ends_the_list_without_a_further_request(harvest, server):
    harvest()
    assert [request.query["verb"][0] for request in server.requests] == [
        "Identify",
        *["ListRecords"] * 3,
    ]


def test_an_expired_token_restarts_the_list(harvest, repository):
    def expire_once(request):
        if "resumptionToken" in request.query:
            repository.interfere = None
            repository.expire_tokens()

    repository.interfere = expire_once
    assert harvest().records == 5
    assert repository.errors == ["badResumptionToken"]


def test_restarts_are_bounded(harvest, server, repository):
    repository.interfere = on_third_page(error_reply("badResumptionToken", 422))
    with pytest.raises(HarvesterError, match="badResumptionToken"):
        harvest()
    assert sum("metadataPrefix" in request.query for request in server.requests) == 3


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error_reply("badResumptionToken"), "badResumptionToken"),
        (error_reply("noRecordsMatch"), "noRecordsMatch"),
        (Reply(status=500), "HTTP 500"),
        (Reply("<html><body>Maintenance</body></html>"), "not OAI-PMH"),
        (Reply('<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><List'), "damaged"),
    ],
)
def test_half_a_list_raises_and_moves_nothing(harvest, catalogue, server, repository, reply, cause):
    harvest()
    checkpoint = service_state.load_checkpoint(catalogue, server.url("/oai"))
    repository.advance(days=1)
    repository.interfere = on_third_page(reply)
    with pytest.raises(HarvesterError, match=f"{server.address}/oai: .*{cause}"):
        harvest(full=True)
    assert service_state.load_checkpoint(catalogue, server.url("/oai")) == checkpoint
    assert len(service_state.live_identifiers(catalogue, server.url("/oai"))) == 5


@pytest.mark.parametrize("tokens", [itertools.repeat("same"), map(str, itertools.count())])
def test_a_list_that_never_ends_is_an_error(harvest, server, repository, tokens):
    def first_page_again(request):
        if "resumptionToken" in request.query:
            request.target = "/oai?verb=ListRecords&metadataPrefix=oai_dc"
        body = repository(request).body.decode()
        return Reply(re.sub(r"[^>]+(?=</resumptionToken>)", next(tokens), body))

    server.pages["/oai"] = first_page_again
    with pytest.raises(HarvesterError, match="never ends"):
        harvest()


def test_one_token_too_many_is_harmless(harvest, server, repository):
    rewrite_replies(server, repository, r"(?<=cursor=\"4\">)", "extra")
    repository.interfere = lambda r: "extra" in r.target and error_reply("noRecordsMatch", 422)
    assert harvest().records == 5
    assert "extra" in server.paths()[-1]


def test_a_list_that_ends_early_is_an_error_unless_trusted(harvest, server, repository):
    rewrite_replies(server, repository, r"[^>]+(?=</resumptionToken>)", "")
    with pytest.raises(HarvesterError, match="ends after 2 of 5"):
        harvest()
    assert harvest(trust_list=True).records == 2


def test_a_collapsed_list_withdraws_nothing_unless_trusted(harvest, catalogue, server, repository):
    repository.page_size = 100
    for work in BY_KEY.values():
        repository.put_work(work)
    harvest()
    repository.entries.clear()
    with pytest.raises(HarvesterError, match="30 of 30 records are no longer listed"):
        harvest(full=True)
    assert len(service_state.live_identifiers(catalogue, server.url("/oai"))) == 30
    assert harvest(trust_list=True).withdrawn == 30


def test_a_busy_repository_is_waited_for(harvest, repository):
    replies = iter([None, None, *[Reply(status=503, headers={"Retry-After": "0"})] * 10])
    repository.interfere = lambda _: next(replies, None)
    assert harvest().records == 5


@pytest.mark.parametrize("status", [200, 403, 503])
def test_a_bot_wall_is_not_taken_for_a_wrong_address(harvest, repository, status):
    wall = "<html><title>Checking that you are not a bot</title><script src=x></script></html>"
    repository.interfere = lambda _: Reply(wall, status)
    with pytest.raises(HarvesterError, match=r"a bot wall .* admit the User-Agent 'harvester/"):
        harvest()


def test_a_record_without_metadata_is_counted_and_not_withdrawn(harvest, server, repository):
    harvest()
    rewrite_replies(server, repository, r"<metadata>.*?</metadata>", "")
    tally = harvest(full=True)
    assert (tally.without_metadata, tally.withdrawn) == (5, 0)


def test_an_unknown_format_is_an_error(harvest, server, repository):
    with pytest.raises(HarvesterError, match="cannotDisseminateFormat"):
        harvest(metadata_prefix="marc21")
    rewrite_replies(server, repository, r"<metadata>.*?</metadata>", "<metadata><x/></metadata>")
    with pytest.raises(HarvesterError, match="neither oai_dc nor MODS"):
        harvest()


def test_a_password_is_sent_and_not_stored(catalogue, server):
    harvest_repository(catalogue, f"http://me:secret@{server.address}/oai?verb=Identify")
    assert all(request.headers["Authorization"] for request in server.requests)
    assert len(service_state.live_identifiers(catalogue, server.url("/oai"))) == 5
