import json
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from citation_styles import Name, Record
from harvester.catalogue.query.works import iter_works
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sightings import NewSighting, store_records
from harvester.core.captures import Provenance
from harvester.core.config.enrich import EnrichConfig
from harvester.core.http_client import Limits, ServiceError
from harvester.sources.authorities import Outcome, enrich_works
from harvester.sources.authorities.acceptance import accepted_record
from harvester.sources.authorities.crossref import Crossref
from tests.support.server import Reply
from tests.support.university import BY_KEY, WORKS

SNOW, HEAT, MILLS = BY_KEY["snow"], BY_KEY["heat"], BY_KEY["mills"]
on_sqlite = pytest.mark.parametrize("catalogue_location", ["sqlite"], indirect=True)


def sparse(work, **changes):
    authors = [Name(who.family, f"{who.given[0]}.") for who in work.authors]
    return Record(**{"title": work.title, "authors": authors, "year": work.year} | changes)


def add(catalogue, *records):
    provenance = Provenance("https://uni.example/list.bib", datetime.now(UTC))
    found = [NewSighting(provenance, record.title, record) for record in records]
    store_records(catalogue, SightingKind.IMPORT, found)


def accepted(record, works):
    return accepted_record(record, Crossref(None, ""), works)


def dated(year):
    return {"date-parts": [[year]]}


@pytest.fixture
def enrich(catalogue, server):
    def run(cache_days=90, **options):
        settings = EnrichConfig(crossref_url=server.url(), cache_days=cache_days)
        findings = enrich_works(catalogue, settings, limits=Limits(backoff=0), **options)
        return [finding.outcome for finding in findings]

    return run


def test_a_work_is_completed_once(enrich, catalogue, crossref, server):
    add(catalogue, sparse(SNOW))
    crossref.add(HEAT)
    crossref.add(SNOW)
    assert enrich() == [Outcome.ENRICHED]
    (work,) = iter_works(catalogue)
    assert (work.record.doi, work.record.pages) == (SNOW.doi, SNOW.pages)
    assert work.record.authors[0].given == "Amara"
    assert (enrich(), len(server.requests)) == ([], 1)


@pytest.mark.parametrize("doi", ["", SNOW.doi], ids=["searched", "looked up"])
@pytest.mark.parametrize(
    "difference",
    [
        {"title": ["Snowmelt timing and autumn droughts in high mountain catchments"]},
        {"title": [f"Erratum: {SNOW.title}"]},
        {"title": []},
        {"author": [{"given": "Ute", "family": "Zirngast"}]},
        {"author": []},
        {"issued": dated(SNOW.year + 1)},
        {"issued": dated(None)},
    ],
    ids=str,
)
def test_title_authors_and_year_must_all_agree(crossref, difference, doi):
    crossref.add(SNOW, **difference)
    assert accepted(sparse(SNOW, doi=doi, pages=SNOW.pages), crossref.works) is None


def test_a_tie_is_no_match(crossref):
    crossref.add(SNOW)
    assert accepted(sparse(SNOW), crossref.works)
    crossref.add(SNOW, DOI="10.5555/other")
    assert accepted(sparse(SNOW), crossref.works) is None


def test_a_preprint_does_not_take_its_articles_doi(crossref):
    crossref.add(SNOW)
    assert accepted(sparse(SNOW, type="article", arxiv="1701.00001"), crossref.works) is None


@pytest.mark.parametrize("year", [2017, 2018])
def test_the_year_may_be_that_of_print_or_of_online_first(crossref, year):
    crossref.add(SNOW, **{"issued": dated(2017), "published-print": dated(2018)})
    assert accepted(sparse(SNOW, year=year), crossref.works).year == year


@on_sqlite
def test_a_doi_is_looked_up_as_one_encoded_name(enrich, catalogue, crossref, server):
    doi = "10.5555/(sici)1<2::aid>3.0.co;2-#"
    add(catalogue, sparse(SNOW, doi=doi))
    crossref.add(SNOW, DOI=doi)
    assert enrich() == [Outcome.ENRICHED]
    assert server.requests[0].path == f"/works/{doi}"


@on_sqlite
def test_what_is_not_confirmed_is_left_alone(enrich, catalogue, crossref, server):
    add(
        catalogue,
        sparse(SNOW, doi="10.5555/of-another-agency"),
        sparse(MILLS, doi=HEAT.doi),
        sparse(BY_KEY["zoll"], year=None),
    )
    crossref.add(HEAT)
    assert set(enrich()) == {Outcome.UNKNOWN_DOI, Outcome.DOI_DISAGREES, Outcome.UNVERIFIABLE}
    assert [work.record.container for work in iter_works(catalogue)] == [""] * 3
    assert len(server.requests) == 2


def test_misses_are_cached_until_they_expire(enrich, catalogue, crossref, server):
    add(catalogue, sparse(SNOW))
    assert enrich() == [Outcome.NO_MATCH]
    crossref.add(SNOW)
    assert (enrich(), len(server.requests)) == ([Outcome.NO_MATCH], 1)
    assert enrich(cache_days=0) == [Outcome.ENRICHED]


@on_sqlite
def test_a_limited_run_continues_where_the_last_stopped(enrich, catalogue, server):
    add(catalogue, *map(sparse, WORKS[:4]))
    enrich(max_requests=2)
    assert len(server.requests) == 2
    enrich(max_requests=2)
    assert len(set(server.paths())) == len(server.requests) == 4


@pytest.mark.parametrize(
    ("headers", "gap"),
    [({}, 1.0), ({"x-rate-limit-limit": "10", "x-rate-limit-interval": "2s"}, 0.2)],
)
@on_sqlite
def test_searches_keep_to_the_rate_limit(enrich, catalogue, crossref, server, headers, gap):
    crossref.headers = headers
    add(catalogue, sparse(SNOW), sparse(HEAT))
    enrich()
    ((first, second),) = pairwise(server.requests)
    assert second.time - first.time >= gap


@on_sqlite
def test_too_many_requests_is_waited_out(enrich, catalogue, crossref, server):
    add(catalogue, sparse(SNOW))
    crossref.add(SNOW)
    refusals = [Reply(status=429)]
    server.pages["/works*"] = lambda request: refusals.pop() if refusals else crossref(request)
    assert enrich() == [Outcome.ENRICHED]


@pytest.mark.parametrize("reply", [Reply(status=403), Reply("<html>"), Reply('{"message": [1]}')])
@on_sqlite
def test_a_failing_service_stops_the_run_and_nothing_is_lost(
    enrich, catalogue, crossref, server, reply
):
    add(catalogue, *map(sparse, (SNOW, HEAT, MILLS, BY_KEY["zoll"], BY_KEY["rot"])))
    for work in (SNOW, HEAT, MILLS, BY_KEY["zoll"], BY_KEY["rot"]):
        crossref.add(work)
    server.pages["/works*"] = lambda r: crossref(r) if len(server.requests) == 1 else reply
    with pytest.raises(ServiceError, match="3 of 4 requests failed"):
        enrich()
    assert sum(bool(work.record.doi) for work in iter_works(catalogue)) == 1
    server.pages["/works*"] = crossref
    assert enrich() == [Outcome.ENRICHED] * 4


def test_the_command_reports_each_work(run_harvester, tmp_path, crossref, server):
    (tmp_path / "harvester.toml").write_text(
        f'contact = "library@uni.example"\n[enrich]\ncrossref_url = "{server.url()}"'
    )
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        add(catalogue, sparse(SNOW), sparse(HEAT))
    crossref.add(SNOW)
    lines = run_harvester("enrich", "--format", "jsonl").stdout.splitlines()
    found = {(finding["outcome"], finding["doi"]) for finding in map(json.loads, lines)}
    assert found == {("enriched", SNOW.doi), ("no_match", "")}
    assert "mailto:library@uni.example" in server.requests[0].headers["User-Agent"]

    server.pages["/works*"] = Reply(status=400)
    with Catalogue.open(tmp_path / "catalogue.db") as catalogue:
        add(catalogue, sparse(MILLS))
    result = run_harvester("enrich")
    assert result.returncode == 1
    assert "HTTP 400" in result.stderr
    assert result.stdout.endswith("Completed 0 of 2 works checked.\n")
