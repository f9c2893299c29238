import json
import logging

import pytest

from citation_styles import Name
from harvester.catalogue.merging import openalex_list
from harvester.catalogue.query.works import iter_works
from harvester.core.config.enrich import EnrichConfig
from harvester.core.http_client import Limits, ServiceError
from harvester.reports.export import open_copies
from harvester.sources.authorities import Outcome, enrich_works
from tests.enrich.test_enrich import HEAT, MILLS, SNOW, add, on_sqlite, sparse
from tests.support.server import Reply, Server

ROR = "0abcde123"
LICENCE = "https://creativecommons.org/licenses/by/4.0/legalcode"


def json_reply(value, **headers):
    return Reply(json.dumps(value), content_type="application/json", headers=headers)


def in_openalex(work, number=1, **changes):
    first, _, last = work.pages.partition("-")
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": work.doi and f"https://doi.org/{work.doi}",
        "title": work.title,
        "type": "article",
        "publication_year": work.year,
        "publication_date": f"{work.year}-01-01",
        "authorships": [
            {"author": {"id": None}, "raw_author_name": f"{who.given} {who.family}"}
            for who in work.authors
        ],
        "primary_location": {"source": {"type": "journal", "display_name": work.container}},
        "biblio": {"volume": work.volume, "issue": None, "first_page": first, "last_page": last},
        "open_access": {"oa_status": "green"},
        "best_oa_location": {
            "pdf_url": None,
            "landing_page_url": "https://repository.example/7",
            "version": "acceptedVersion",
            "license": "cc-by",
        },
    } | changes


def in_datacite(work, doi, kind):
    creators = [{"familyName": who.family, "givenName": who.given} for who in work.authors]
    attributes = {
        "doi": doi,
        "types": {"citeproc": "", "resourceTypeGeneral": kind},
        "titles": [{"title": "Schmelze", "titleType": "TranslatedTitle"}, {"title": work.title}],
        "creators": creators,
        "publicationYear": work.year,
        "container": {},
        "rightsList": [{"rights": "open"}, {"rightsUri": LICENCE}],
        "url": "https://preprints.example/1",
    }
    return json_reply({"data": {"attributes": attributes}})


@pytest.fixture
def site():
    with Server() as server:
        yield server


@pytest.fixture
def enrich(catalogue, site):
    def run(*authorities, **settings):
        urls = {f"{name}_url": site.url() for name in ("crossref", "datacite", "openalex")}
        config = EnrichConfig(authorities=authorities, **urls, **settings)
        return [
            found.outcome for found in enrich_works(catalogue, config, limits=Limits(backoff=0))
        ]

    return run


def test_only_crossref_is_asked_unless_more_are_named():
    assert EnrichConfig().authorities == ("crossref",)


@on_sqlite
@pytest.mark.parametrize(("kind", "doi"), [("article", True), ("article-journal", False)])
def test_an_arxiv_id_resolves_but_only_for_the_preprint(enrich, catalogue, site, kind, doi):
    arxiv_doi = "10.48550/arxiv.1701.00001"
    venue = SNOW.container if kind == "article-journal" else ""
    add(catalogue, sparse(SNOW, type=kind, container=venue, arxiv="1701.00001"), sparse(HEAT))
    site.pages[f"/dois/{arxiv_doi}"] = in_datacite(SNOW, arxiv_doi, "Preprint")
    assert enrich("datacite") == [Outcome.ENRICHED if doi else Outcome.NO_MATCH]
    (work,) = (work for work in iter_works(catalogue) if work.record.arxiv)
    assert (work.record.doi, work.record.license) == (arxiv_doi if doi else "", "")
    assert [copy.license for copy in open_copies(work).values()] == [LICENCE] * doi


@on_sqlite
def test_openalex_gives_the_doi_all_authors_and_the_open_copy(enrich, catalogue, site):
    first = SNOW.authors[0]
    add(catalogue, sparse(SNOW, authors=[Name(first.family, first.given)], et_al=True))
    site.pages["/works"] = json_reply({"results": [in_openalex(HEAT, 2), in_openalex(SNOW)]})
    assert enrich("openalex") == [Outcome.ENRICHED]
    (work,) = iter_works(catalogue)
    record = work.record
    assert (record.doi, len(record.authors), record.et_al) == (SNOW.doi, len(SNOW.authors), False)
    assert (record.month, record.pdf, record.license) == (None, "", "")
    assert open_copies(work) == {
        "openalex": ("https://repository.example/7", "accepted", "cc-by", "green")
    }
    assert site.requests[0].query["search.title"] == [SNOW.title.lower()]


@on_sqlite
@pytest.mark.parametrize(
    "difference",
    [{"publication_year": 1999}, {"authorships": []}, {"title": None}, {"title": HEAT.title}],
    ids=str,
)
def test_openalex_must_agree_even_on_a_doi(enrich, catalogue, site, difference):
    add(catalogue, sparse(SNOW, doi=SNOW.doi))
    site.pages[f"/works/doi:{SNOW.doi}"] = json_reply(in_openalex(SNOW, **difference))
    assert enrich("openalex") == [Outcome.DOI_DISAGREES]


@on_sqlite
def test_the_key_travels_in_a_header_alone(enrich, catalogue, site, monkeypatch, caplog):
    monkeypatch.setenv("OPENALEX_API_KEY", "k3y-of-ours")
    add(catalogue, sparse(SNOW))
    site.pages["/works"] = json_reply({"results": [in_openalex(SNOW)]})
    with caplog.at_level(logging.DEBUG):
        enrich("openalex")
    assert site.requests[0].headers["Authorization"] == "Bearer k3y-of-ours"
    assert "k3y" not in caplog.text + site.requests[0].target + repr(list(iter_works(catalogue)))


@on_sqlite
@pytest.mark.parametrize(
    ("reply", "outcomes"),
    [
        (
            json_reply({"results": []}, **{"x-ratelimit-remaining-usd": "0.0004"}),
            [Outcome.NO_MATCH, Outcome.POSTPONED],
        ),
        (Reply(status=429, headers={"Retry-After": "30000"}), [Outcome.POSTPONED]),
    ],
)
def test_a_spent_budget_ends_the_night_without_a_failure(enrich, catalogue, site, reply, outcomes):
    add(catalogue, sparse(SNOW), sparse(HEAT), sparse(MILLS))
    site.pages["/works"] = reply
    assert (enrich("openalex"), len(site.requests)) == (outcomes, 1)


@on_sqlite
def test_a_failing_authority_does_not_keep_the_others_from_their_turn(enrich, catalogue, site):
    add(catalogue, sparse(SNOW), sparse(HEAT), sparse(MILLS))
    listing = json_reply({"results": [in_openalex(SNOW)]})
    site.pages["/works"] = lambda r: listing if "search.title" in r.query else Reply(status=403)
    with pytest.raises(ServiceError, match="3 of 3 requests failed"):
        enrich("crossref", "openalex")
    assert sum(bool(work.record.doi) for work in iter_works(catalogue)) == 1


def test_the_institutions_list_completes_works_and_makes_none(enrich, catalogue, site):
    add(catalogue, sparse(SNOW), sparse(MILLS))
    pages = {
        "*": {"meta": {"next_cursor": "b"}, "results": [in_openalex(HEAT, 2)]},
        "b": {"meta": {"next_cursor": None}, "results": [in_openalex(SNOW)]},
    }
    site.pages["/works"] = lambda request: json_reply(
        pages[request.query["cursor"][0]] if "cursor" in request.query else {"results": []}
    )
    assert enrich("openalex", ror=f"https://ror.org/{ROR}") == [Outcome.ENRICHED, Outcome.NO_MATCH]
    assert site.requests[0].query["filter"] == [f"authorships.institutions.ror:{ROR}"]
    works = {work.record.title: work.id for work in iter_works(catalogue)}
    assert set(works) == {SNOW.title, MILLS.title}
    assert openalex_list.tied_work_ids(catalogue) == {works[SNOW.title]}
    assert [r.title for r in openalex_list.untied_records(catalogue, None, None)] == [HEAT.title]

    enrich("openalex", ror=f"https://ror.org/{ROR}")
    assert len(site.requests) == 3
