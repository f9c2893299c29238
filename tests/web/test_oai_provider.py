import subprocess
from dataclasses import replace
from datetime import datetime, timedelta
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from sickle import Sickle

from harvester.catalogue.query.works import count_works, work_ids
from harvester.catalogue.review.decisions import deciding
from harvester.catalogue.store.database import Catalogue
from harvester.sources.oai import harvest_repository
from tests.support.harvests import see_list
from tests.support.schemas import assert_valid
from tests.web.library import DUNES, HOSTILE, MARSH, TIDES, furnish, many_records
from tests.web.serving import serving

NAMESPACES = {"o": "http://www.openarchives.org/OAI/2.0/"}
SETTINGS = {"oai_page_size": 3, "repository_identifier": "bib.example.edu"}
LIVE, DELETED = 10, 1


def publish(catalogue, folder):
    """Approve all but one work that stays undecided, and withdraw another again."""
    furnish(catalogue, folder)
    damaged = [replace(entry, abstract="Steuer\x0b\x01zeichen") for entry in many_records(5)]
    see_list(catalogue, "/inseln", damaged)
    ids = work_ids(catalogue)
    with deciding(catalogue, "jutta") as action:
        for work_id in ids[:1] + ids[2:]:
            action.approve(work_id)
    with deciding(catalogue, "jutta") as action:
        action.reject(ids[2], "a note that stays with us")


@pytest.fixture
def provider(catalogue, catalogue_location, tmp_path):
    publish(catalogue, tmp_path)
    with serving(catalogue_location, tmp_path, **SETTINGS) as site:
        yield site


@pytest.fixture(scope="module")
def fixed_provider(tmp_path_factory):
    folder = tmp_path_factory.mktemp("provider")
    with Catalogue.open(folder / "c.db", create=True) as catalogue:
        publish(catalogue, folder)
    with serving(
        folder / "c.db", folder, "Bibliothek (bib@example.edu), Raum 2", **SETTINGS
    ) as site:
        yield site


def ask(site, query):
    reply = site.client.get(
        "/oai", params=parse_qsl(query, True) if isinstance(query, str) else query
    )
    assert (reply.status_code, reply.headers["content-type"]) == (200, "text/xml; charset=utf-8")
    assert_valid(reply.content, "oai-pmh")
    return etree.fromstring(reply.content)


def find(root, path):
    return root.xpath(path, namespaces=NAMESPACES)


def all_pages(site, verb, **arguments):
    page = ask(site, {"verb": verb, "metadataPrefix": "oai_dc", **arguments})
    yield page
    while token := find(page, "string(//o:resumptionToken)"):
        yield (page := ask(site, {"verb": verb, "resumptionToken": token}))


def identifiers(site, status="not(@status)", **arguments):
    pages = all_pages(site, "ListIdentifiers", **arguments)
    return [i for page in pages for i in find(page, f"//o:header[{status}]/o:identifier/text()")]


def identifier(site, entry):
    return f"oai:bib.example.edu:{site.work(entry.title).id}"


@pytest.mark.parametrize("prefix", ["oai_dc", "mods"])
def test_a_split_list_is_valid_and_ends_with_an_empty_token(fixed_provider, prefix):
    pages = list(all_pages(fixed_provider, "ListRecords", metadataPrefix=prefix))
    tokens = [find(page, "//o:resumptionToken")[0] for page in pages]
    assert [token.get("cursor") for token in tokens] == ["0", "3", "6", "9"]
    assert {token.get("completeListSize") for token in tokens} == {str(LIVE + DELETED)}
    assert sum(len(find(page, "//o:metadata")) for page in pages) == LIVE
    assert not any(b"stays with us" in etree.tostring(page) for page in pages)
    again = ask(fixed_provider, {"verb": "ListRecords", "resumptionToken": tokens[0].text})
    assert find(again, "//o:identifier/text()") == find(pages[1], "//o:identifier/text()")


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_sickle_harvests_it_whole(fixed_provider, method):
    sickle = Sickle(f"{fixed_provider.url}/oai", http_method=method)
    records = list(sickle.ListRecords(metadataPrefix="oai_dc"))
    titles = [record.metadata["title"][0] for record in records if not record.deleted]
    assert (len(titles), len(records)) == (LIVE, LIVE + DELETED)
    assert HOSTILE.title in titles and DUNES.title not in titles
    assert sickle.Identify().adminEmail == "bib@example.edu"


@pytest.mark.parametrize("prefix", ["oai_dc", "mods"])
def test_oai_pmh_harvests_it_whole(fixed_provider, need_program, prefix):
    command = [need_program("oai_pmh"), "--metadataPrefix", prefix, f"{fixed_provider.url}/oai"]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    assert output.count(b"identifier: oai:bib.example.edu:") == LIVE + DELETED
    assert output.count(b"status: deleted") == DELETED


def test_another_harvester_harvests_it_whole(fixed_provider, tmp_path):
    with Catalogue.open(tmp_path / "other.db", create=True) as other:
        harvest_repository(other, f"{fixed_provider.url}/oai", holding=True, metadata_prefix="mods")
        assert count_works(other) == LIVE


@pytest.mark.parametrize(("prefix", "dini"), [("oai_dc", "doc-type:Article"), ("mods", "Article")])
def test_records_have_their_coar_and_dini_types(fixed_provider, prefix, dini):
    page = ask(fixed_provider, f"verb=ListRecords&metadataPrefix={prefix}&set=type:article-journal")
    terms = find(page, "//o:metadata/*/*/text() | //@valueURI")
    assert {dini, "http://purl.org/coar/resource_type/c_6501"} <= set(terms)


def test_the_other_verbs(fixed_provider):
    assert find(ask(fixed_provider, "verb=Identify"), "string(//o:deletedRecord)") == "persistent"
    wanted = f"identifier={identifier(fixed_provider, TIDES)}"
    formats = ask(fixed_provider, f"verb=ListMetadataFormats&{wanted}")
    assert find(formats, "//o:metadataPrefix/text()") == ["oai_dc", "mods"]
    record = ask(fixed_provider, f"verb=GetRecord&metadataPrefix=mods&{wanted}")
    assert find(record, "string(//*[local-name()='title'])") == TIDES.title
    undecided = f"identifier={identifier(fixed_provider, DUNES)}"
    hidden = ask(fixed_provider, f"verb=GetRecord&metadataPrefix=mods&{undecided}")
    assert find(hidden, "//o:error/@code") == ["idDoesNotExist"]


def test_sets_hold_the_records_that_name_them(provider):
    specs = find(ask(provider, "verb=ListSets"), "//o:setSpec/text()")
    assert {"type", "type:article-journal", "year:2024", "site:geo.example.edu~8443"} < set(specs)
    headers = [
        h for page in all_pages(provider, "ListIdentifiers") for h in find(page, "//o:header")
    ]
    for spec in specs:
        members = [
            header[0].text
            for header in headers
            if any(f"{own}:".startswith(f"{spec}:") for own in find(header, "o:setSpec/text()"))
        ]
        assert identifiers(provider, set=spec) == members != []


def test_rejections_merges_and_reopenings_become_deletions(provider):
    before = set(identifiers(provider))
    assert identifiers(provider, "@status") == [identifier(provider, MARSH)]
    first, second, third = (name.rpartition(":")[2] for name in sorted(before)[:3])
    with deciding(provider.catalogue, "jutta") as action:
        action.merge([first, second])
        action.reopen(third)
    gone = before - set(identifiers(provider))
    assert len(gone) == 2
    assert gone < set(identifiers(provider, "@status", set="year:2024"))


def test_no_record_is_missed_when_others_change_during_a_harvest(provider):
    expected = identifiers(provider, "true()")
    pages = all_pages(provider, "ListIdentifiers")
    seen = find(next(pages), "//o:identifier/text()")
    with deciding(provider.catalogue, "jutta") as action:
        action.correct(seen[0].rpartition(":")[2], {"volume": "99"})
    assert seen + [i for page in pages for i in find(page, "//o:identifier/text()")] == expected


def test_bounds_are_inclusive_at_both_granularities(provider):
    wanted = identifier(provider, TIDES)
    record = ask(provider, f"verb=GetRecord&metadataPrefix=oai_dc&identifier={wanted}")
    stamp = find(record, "string(//o:datestamp)")
    for bound in (stamp, stamp[:10]):
        assert wanted in identifiers(provider, **{"from": bound, "until": bound})
    for name, seconds in (("from", 1), ("until", -1)):
        beside = datetime.fromisoformat(stamp) + timedelta(seconds=seconds)
        assert wanted not in identifiers(provider, **{name: f"{beside:%Y-%m-%dT%H:%M:%SZ}"})
    assert wanted in identifiers(provider, **{"from": "0001-01-01", "until": "9999-12-31"})


LIST = "verb=ListRecords&metadataPrefix=oai_dc"


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("", "badVerb"),
        ("verb=Harvest", "badVerb"),
        ("verb=Identify&verb=Identify", "badVerb"),
        ("verb=Identify&set=type", "badArgument"),
        ("verb=ListRecords", "badArgument"),
        ("verb=GetRecord&metadataPrefix=oai_dc", "badArgument"),
        ('verb=GetRecord&metadataPrefix=oai_dc&identifier=invalid"id', "badArgument"),
        (f"{LIST}&metadataPrefix=oai_dc", "badArgument"),
        (f"{LIST}&from=junk", "badArgument"),
        (f"{LIST}&until=2021-02-30", "badArgument"),
        (f"{LIST}&from=2002-02-05&until=2002-02-06T05:35:00Z", "badArgument"),
        (f"{LIST}&from=2003-01-01&until=2002-01-01", "badArgument"),
        (f"{LIST}&resumptionToken=junk", "badArgument"),
        ("verb=ListRecords&resumptionToken=junk", "badResumptionToken"),
        ("verb=ListRecords&resumptionToken=1.1.1.abcde", "badResumptionToken"),
        ("verb=ListSets&resumptionToken=junk", "badResumptionToken"),
        ("verb=ListRecords&metadataPrefix=marc", "cannotDisseminateFormat"),
        ("verb=ListMetadataFormats&identifier=oai:bib.example.edu:0", "idDoesNotExist"),
        (f"{LIST}&until=1990-01-01", "noRecordsMatch"),
        (f"{LIST}&set=year:soon", "noRecordsMatch"),
    ],
)
def test_errors(fixed_provider, query, code):
    reply = ask(fixed_provider, query)
    assert find(reply, "//o:error/@code") == [code]
    assert bool(find(reply, "//o:request/@verb")) == (code not in ("badVerb", "badArgument"))


@given(
    st.sampled_from(["GetRecord", "ListMetadataFormats", "ListIdentifiers"]),
    st.dictionaries(
        st.sampled_from(["identifier", "set", "from", "resumptionToken", "metadataPrefix", "\x00"]),
        st.text() | st.text("a1:/@.%?") | st.just("oai_dc"),
        max_size=2,
    ),
)
def test_any_request_gets_a_valid_reply(fixed_provider, verb, arguments):
    assert len(ask(fixed_provider, {"verb": verb, **arguments})) == 3
