"""Going through the catalogue's works, and storing what an authority confirms as sightings."""

import os
from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

import requests

from citation_styles import Record
from harvester.catalogue.matching import best_match
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import iter_works
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store import service_state
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.catalogue.store.sightings import NewSighting, store_records
from harvester.core.captures import Provenance
from harvester.core.config.enrich import EnrichConfig
from harvester.core.http_client import (
    DEFAULT_LIMITS,
    ComeBackLaterError,
    Limits,
    ServiceError,
    open_session,
)
from harvester.sources.authorities import institution
from harvester.sources.authorities.acceptance import accepted_record, can_be_verified
from harvester.sources.authorities.authority import Authority, Question
from harvester.sources.authorities.crossref import Crossref
from harvester.sources.authorities.datacite import DataCite
from harvester.sources.authorities.openalex import OpenAlex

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
    POSTPONED = "postponed"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Finding:
    """What one authority said of one work. `doi` is the one accepted or looked up."""

    work_id: str
    title: str
    authority: SightingKind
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
    """Ask each chosen authority about the works that it has not confirmed and nobody rejected.

    Raises ServiceError, after the others have had their turn, if one of them keeps failing.
    What was found until then is kept.
    """
    service_state.drop_answers_before(catalogue, datetime.now(UTC) - timedelta(settings.cache_days))
    merge_pending(catalogue)
    errors = []
    with open_session(contact, limits) as session:
        for authority in _authorities(session, settings):
            enricher = _Enricher(catalogue, authority)
            try:
                if settings.ror and isinstance(authority, OpenAlex):
                    yield from enricher.enrich_from_list(authority, settings.ror)
                yield from enricher.enrich_all(max_requests)
            except ServiceError as error:
                errors.append(str(error))
            finally:
                merge_pending(catalogue)
    if errors:
        raise ServiceError("; ".join(errors))


def _authorities(session: requests.Session, settings: EnrichConfig) -> Iterator[Authority]:
    """The agencies that register DOIs come first, so that OpenAlex can be asked by DOI."""
    if "crossref" in settings.authorities:
        yield Crossref(session, settings.crossref_url)
    if "datacite" in settings.authorities:
        yield DataCite(session, settings.datacite_url)
    if "openalex" in settings.authorities:
        key = os.environ.get("OPENALEX_API_KEY", "").strip()
        yield OpenAlex(session, settings.openalex_url, key)


class _Enricher:
    def __init__(self, catalogue: Catalogue, authority: Authority) -> None:
        self._catalogue = catalogue
        self._authority = authority
        self._exclusions = load_exclusions(catalogue)
        self._errors = self._errors_in_a_row = 0
        self._done = service_state.work_ids_known_to(catalogue, authority.kind)
        if authority.kind is SightingKind.DATACITE:  # A DOI has one agency.
            self._done |= service_state.work_ids_known_to(catalogue, SightingKind.CROSSREF)

    def enrich_from_list(self, openalex: OpenAlex, ror: str) -> Iterator[Finding]:
        """A hundred works of the list cost a tenth of one search."""
        institution.renew_list(self._catalogue, openalex, ror)
        works, listed = {}, defaultdict(list)
        for work_id, record, candidate in institution.match_list(self._catalogue):
            if work_id not in self._done:
                works[work_id] = record
                listed[work_id].append(candidate)
        for work_id, record in works.items():
            if (index := best_match(record, listed[work_id])) is not None:
                yield self._accept(work_id, record, listed[work_id][index], datetime.now(UTC))

    def enrich_all(self, max_requests: int | None) -> Iterator[Finding]:
        for work in iter_works(self._catalogue):
            if max_requests is not None and self._authority.request_count >= max_requests:
                break
            question = self._authority.question_about(work.record)
            if question and work.id not in self._done:
                finding = self._enrich(work.id, work.record, question)
                yield finding
                if finding.outcome is Outcome.POSTPONED:
                    break
                self._stop_if_failing()

    def _enrich(self, work_id: str, record: Record, question: Question) -> Finding:
        def finding(outcome: Outcome, error: str = "") -> Finding:
            return Finding(work_id, record.title, self._authority.kind, outcome, record.doi, error)

        if not can_be_verified(record):
            return finding(Outcome.UNVERIFIABLE)
        try:
            answer = self._answer(question)
        except ComeBackLaterError as error:
            return finding(Outcome.POSTPONED, str(error))
        except ServiceError as error:
            self._errors += 1
            self._errors_in_a_row += 1
            return finding(Outcome.FAILED, str(error))
        accepted = accepted_record(record, self._authority, answer.works)
        if accepted and not self._exclusions.excludes_record(accepted):
            return self._accept(work_id, record, accepted, answer.fetched)
        if accepted or not record.doi:
            return finding(Outcome.NO_MATCH)
        return finding(Outcome.DOI_DISAGREES if answer.works else Outcome.UNKNOWN_DOI)

    def _stop_if_failing(self) -> None:
        asked = self._authority.request_count
        too_many = max(_MIN_ERRORS_TO_STOP, asked * _MAX_ERROR_SHARE)
        if self._errors >= too_many or self._errors_in_a_row >= _MAX_ERRORS_IN_A_ROW:
            raise ServiceError(
                f"{self._authority.url}: stopped, as {self._errors:,} of {asked:,} "
                "requests failed; the same command resumes later"
            )

    def _answer(self, question: Question) -> service_state.Answer:
        url = self._authority.url + question.target
        if cached := service_state.load_answer(self._catalogue, url):
            return cached
        answer = service_state.Answer(datetime.now(UTC), self._authority.ask(question))
        self._errors_in_a_row = 0
        service_state.save_answer(self._catalogue, url, answer)
        return answer

    def _accept(self, work_id: str, record: Record, accepted: Record, time: datetime) -> Finding:
        kind, provenance = (
            self._authority.kind,
            Provenance(self._authority.address_of(accepted), time),
        )
        store_records(self._catalogue, kind, [NewSighting(provenance, accepted.id, accepted)])
        self._done.add(work_id)
        return Finding(work_id, record.title, kind, Outcome.ENRICHED, accepted.doi)
