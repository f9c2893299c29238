"""Going through the catalogue's works, and storing what Crossref confirms as sightings."""

from collections.abc import Generator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from citation_styles import Record
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import iter_works
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store import service_state
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.catalogue.store.sightings import NewSighting, store_records
from harvester.core.captures import Provenance
from harvester.core.config.enrich import EnrichConfig
from harvester.core.http_client import DEFAULT_LIMITS, Limits, ServiceError, open_session
from harvester.sources.authorities.acceptance import accepted_record, can_be_verified
from harvester.sources.authorities.crossref import Crossref, Question, lookup, search

# Crossref asks clients to stop when a tenth of their requests fail.
_MAX_ERROR_SHARE = 0.1
_MIN_ERRORS_TO_STOP = 3
_MAX_ERRORS_IN_A_ROW = 10


class Outcome(StrEnum):
    ENRICHED = "enriched"
    NO_MATCH = "no_match"
    UNKNOWN_DOI = "unknown_doi"
    DOI_DISAGREES = "doi_disagrees"
    UNVERIFIABLE = "unverifiable"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Finding:
    """What came of one work. `doi` is the one accepted or looked up."""

    work_id: str
    title: str
    outcome: Outcome
    doi: str = ""
    error: str = ""


def enrich_works(
    catalogue: Catalogue,
    settings: EnrichConfig,
    *,
    contact: str = "",
    max_requests: int | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Generator[Finding, None, None]:
    """Ask about each work that Crossref has not yet confirmed and nobody has rejected.

    Raises ServiceError if too many requests fail. What was found until then is kept.
    """
    service_state.drop_answers_before(catalogue, datetime.now(UTC) - timedelta(settings.cache_days))
    merge_pending(catalogue)
    done = service_state.enriched_work_ids(catalogue)
    with open_session(contact, limits) as session:
        enricher = _Enricher(catalogue, Crossref(session, settings.crossref_url))
        try:
            for work in iter_works(catalogue):
                if max_requests is not None and enricher.requests >= max_requests:
                    break
                if work.id not in done:
                    yield enricher.enrich(work.id, work.record)
                    enricher.stop_if_failing()
        finally:
            merge_pending(catalogue)


class _Enricher:
    def __init__(self, catalogue: Catalogue, crossref: Crossref) -> None:
        self._catalogue = catalogue
        self._crossref = crossref
        self._exclusions = load_exclusions(catalogue)
        self.requests = self._errors = self._errors_in_a_row = 0

    def enrich(self, work_id: str, record: Record) -> Finding:
        if not can_be_verified(record):
            return Finding(work_id, record.title, Outcome.UNVERIFIABLE, record.doi)
        try:
            answer = self._answer(lookup(record.doi) if record.doi else search(record))
        except ServiceError as error:
            return Finding(work_id, record.title, Outcome.FAILED, record.doi, str(error))
        accepted = accepted_record(record, answer.works)
        if accepted and not self._exclusions.excludes_record(accepted):
            self._store(accepted, answer.fetched)
            return Finding(work_id, record.title, Outcome.ENRICHED, accepted.doi)
        if accepted or not record.doi:
            return Finding(work_id, record.title, Outcome.NO_MATCH, record.doi)
        outcome = Outcome.DOI_DISAGREES if answer.works else Outcome.UNKNOWN_DOI
        return Finding(work_id, record.title, outcome, record.doi)

    def stop_if_failing(self) -> None:
        too_many = max(_MIN_ERRORS_TO_STOP, self.requests * _MAX_ERROR_SHARE)
        if self._errors >= too_many or self._errors_in_a_row >= _MAX_ERRORS_IN_A_ROW:
            raise ServiceError(
                f"{self._crossref.url}: stopped, as {self._errors:,} of {self.requests:,} "
                "requests failed; the same command resumes later"
            )

    def _answer(self, question: Question) -> service_state.Answer:
        url = self._crossref.url + question.target
        if cached := service_state.load_answer(self._catalogue, url):
            return cached
        self.requests += 1
        try:
            works = self._crossref.ask(question)
        except ServiceError:
            self._errors += 1
            self._errors_in_a_row += 1
            raise
        self._errors_in_a_row = 0
        answer = service_state.Answer(datetime.now(UTC), works)
        service_state.save_answer(self._catalogue, url, answer)
        return answer

    def _store(self, record: Record, fetched: datetime) -> None:
        provenance = Provenance(self._crossref.url + lookup(record.doi).target, fetched)
        sighting = NewSighting(provenance, record.doi, record)
        store_records(self._catalogue, SightingKind.CROSSREF, [sighting])
