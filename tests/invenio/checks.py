"""Deliveries to the real InvenioRDM that REAL_INVENIO describes."""

import json
import os
import secrets
import time

import pytest
import requests

from citation_styles import Name
from harvester.catalogue.store.database import Catalogue
from harvester.delivery.word_lists import word_list
from tests.support import university
from tests.support.deliveries import Library
from tests.support.harvests import SITE
from tests.support.server import Reply, Server

ACCESS = json.loads(os.environ["REAL_INVENIO"])
TARGET = {"type": "invenio", "url": ACCESS["url"], "community": ACCESS["community"]}
ORCID, GND = "0000-0002-1825-0097", "1000000001"  # ORCID's own fictitious example


def api(path, method="GET", **arguments):
    headers = {"Authorization": f"Bearer {ACCESS['token']}"}
    response = requests.request(method, f"{ACCESS['url']}/api/{path}", headers=headers, **arguments)
    assert response.ok, response.text
    return response.json()


def deposits(title):
    time.sleep(2)  # until the index has been refreshed
    return api("user/records", params={"q": f'metadata.title:"{title}"'})["hits"]["hits"]


@pytest.fixture
def title():
    return f"Gezeiten am Pegel {secrets.token_hex(4)}"


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setenv("INVENIO_TOKEN", ACCESS["token"])
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        library = Library(catalogue, tmp_path)
        library.settings["targets"] = [TARGET | {"token_env": "INVENIO_TOKEN"}]
        yield library


def test_a_whole_record_reaches_the_review_queue_and_not_the_public(library, title):
    staff = library.settings["staff_list"] = library.folder / "staff.csv"
    staff.write_text(f"Name,ORCID,GND\nJutta Brühlmann,{ORCID},{GND}\n")
    library.settings["targets"][0] |= {"custom_fields": ["journal", "imprint"]}
    doi = f"10.5555/{title[-8:]}<45::aid_x>"
    details = {"volume": "12", "issn": "1234-5679", "language": "de", "keywords": ["Tide"]}
    library.add_with_file(title, doi=doi, abstract="Wenn a < b & c", url=f"{SITE}/a", **details)
    target = library.deliver().targets[0]
    assert (target.failed, target.unknown, target.error) == ([], [], "")
    draft = api(f"records/{target.delivered[0].remote_id}/draft")
    assert (draft["status"], draft["is_published"]) == ("in_review", False)
    assert list(draft["files"]["entries"]) == target.delivered[0].files == ["paper.pdf"]
    assert draft["pids"]["doi"]["identifier"] == doi
    assert draft["custom_fields"]["journal:journal"]["volume"] == "12"
    assert draft["metadata"]["description"] == "Wenn a &lt; b &amp; c"
    identifiers = draft["metadata"]["creators"][0]["person_or_org"]["identifiers"]
    assert [entry["identifier"] for entry in identifiers] == [ORCID, f"gnd:{GND}"]
    assert requests.get(f"{ACCESS['url']}/api/records/{draft['id']}").status_code == 404

    request = f"requests/{draft['parent']['review']['id']}"
    assert len(deposits(title)) == 1 and f"{SITE}/list-1" in str(api(f"{request}/timeline"))
    assert api(f"{request}/actions/accept", "POST", json={})["status"] == "accepted"
    published = api(f"records/{draft['id']}")
    assert published["pids"]["doi"] == {"identifier": doi, "provider": "external"}
    assert "doi" not in published["parent"].get("pids", {})
    assert library.deliver().delivered == 0


def test_a_translated_thesis_without_a_doi(library, title):
    library.settings["targets"][0] |= {"custom_fields": ["thesis"]}
    details = {"genre": "Dissertation", "translators": [Name("Kaya", "Can")], "container": ""}
    library.add(title, type="thesis", **details)
    (delivered,) = library.deliver().targets[0].delivered
    draft = api(f"records/{delivered.remote_id}/draft")
    assert (draft["status"], draft["metadata"]["publisher"]) == ("in_review", "(:unav)")
    assert draft["custom_fields"]["thesis:thesis"] == {"type": "Dissertation"}
    assert draft["metadata"]["contributors"][0]["person_or_org"]["family_name"] == "Kaya"


def test_every_type_and_kind_of_identifier_is_accepted(library, title):
    identifiers = {"arxiv": "2101.00001", "pmid": "1234567", "urn": "urn:nbn:de:0000-1234"}
    identifiers |= {"isbn": "9783161484100", "handle": "20.500.12345/6", "doi": "10.5555/x"}
    library.add(title, authors="Deutsches Institut für Deichkunde", type="book", **identifiers)
    types = {
        names["invenio"]: kind for kind, names in word_list("types").items() if "invenio" in names
    }
    for number, kind in enumerate(types.values()):
        licence = "https://creativecommons.org/licenses/by/3.0/de/"
        described = (
            {"type": "report", "genre": "Working Paper"} if "working" in kind else {"type": kind}
        )
        library.add(secrets.token_hex(12), year=1950 + 5 * number, license=licence, **described)
    target = library.deliver().targets[0]
    assert (target.failed, len(target.delivered)) == ([], len(types) + 1)


def test_bad_data_is_reported_and_leaves_no_draft(library, title):
    library.add(title, issn="1234")
    (problem,) = library.deliver().targets[0].failed
    assert "related_identifiers" in problem.reason
    assert deposits(title) == []


def test_a_wrong_token_stops_the_target(library, title, monkeypatch):
    library.add(title)
    monkeypatch.setenv("INVENIO_TOKEN", "wrong")
    target = library.deliver().targets[0]
    assert "HTTP 403" in target.error and target.unknown == []


@pytest.mark.parametrize("step", ["/records", "/content", "/review", "/submit-review"])
def test_a_lost_reply_leaves_one_deposit(library, title, step):
    losses = [step]

    def relay(request):
        headers = {name: request.headers[name] for name in ("Authorization", "Content-Type")}
        url = ACCESS["url"] + request.target
        reply = requests.request(request.method, url, headers=headers, data=request.body)
        if request.method != "GET" and request.path.endswith(step) and losses:
            raise ConnectionResetError(losses.pop())
        return Reply(reply.content, reply.status_code, reply.headers.get("Content-Type"))

    library.add_with_file(title)
    with Server({"/*": relay}) as proxy:
        library.settings["targets"][0]["url"] = proxy.url("")
        first = library.deliver()
        deposits(title)
        second = library.deliver()
    (delivered,) = first.targets[0].delivered + second.targets[0].delivered
    assert not losses and delivered.files == ["paper.pdf"]
    assert [deposit["status"] for deposit in deposits(title)] == ["in_review"]


def test_a_crawled_site_reaches_the_review_queue_once(library, run_harvester):
    with Server(university.site()) as site:
        assert run_harvester("crawl", site.url(), "--delay", 0).returncode == 0
    first, second = library.deliver(), library.deliver()
    assert first.delivered > len(university.WORKS) / 2
    assert (first.failures, second.delivered) == (0, 0)
    states = {api(f"records/{d.remote_id}/draft")["status"] for d in first.targets[0].delivered}
    assert states == {"in_review"}
