"""What all requests share."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Annotated, NamedTuple

from fastapi import Depends, Request

from harvester.catalogue.merging.refresh import update_people
from harvester.catalogue.query.browsing import Revision, Search, found_ids
from harvester.catalogue.query.similarity import Similarity
from harvester.catalogue.query.works import Work
from harvester.catalogue.review.accounts import has_accounts
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.ledger import LedgerEntry, entries_of
from harvester.core.config.model import Config
from harvester.core.file_store import FileStore
from harvester.core.stages import StageOptions
from harvester.core.workers.pool import WorkerPool
from harvester.delivery import Policy, Wait
from harvester.web.exposure import Exposure
from harvester.web.throttle import Throttle
from harvester.web.wait_reasons import WaitReasons

_MAX_WORKERS = 2
_JUDGED_AT_ONCE = 1000
_WORKER_SECONDS = 60
_POLICY_SECONDS = 60
_SIMILARITY_LAG_SECONDS = 120


class DeliveryStatus(NamedTuple):
    """What was sent, the targets that the next night sends to, and what holds back the rest."""

    entries: list[LedgerEntry]
    due: list[str]
    wait: Wait | None


class Services:
    def __init__(self, catalogue: Catalogue, config: Config) -> None:
        self.catalogue = catalogue
        self.config = config
        self.exposure = Exposure(config.web)
        self.store = FileStore(config.files_location)
        self.stage_options = StageOptions.from_config(config)
        self.styles = self.stage_options.pages.styles
        self.similarity = Similarity(catalogue, config.search, _SIMILARITY_LAG_SECONDS)
        self.sign_in_throttle = Throttle()
        self.wait_reasons = WaitReasons(catalogue, self.why_waiting)
        self._is_locked = self.exposure.is_public or has_accounts(catalogue)
        self._policy = Policy(catalogue, config)
        self._policy_time = time.monotonic()
        self._policy_lock = threading.Lock()
        # PDFs are opened in other processes only: a bad one must not take the server down.
        self.pool = WorkerPool(min(config.worker_count, _MAX_WORKERS), _WORKER_SECONDS)
        self._background = ThreadPoolExecutor(1)
        self._background.submit(update_people, catalogue, config.delivery)
        self._background.submit(self._load_similarity)

    def needs_sign_in(self) -> bool:
        """Removing the last account does not open a server that is running."""
        self._is_locked = self._is_locked or has_accounts(self.catalogue)
        return self._is_locked

    def learn_wait_reasons(self, revisions: Sequence[Revision]) -> None:
        """In the background, and in parts, so that the server can stop between them."""
        for start in range(0, len(revisions), _JUDGED_AT_ONCE):
            self._background.submit(
                self.wait_reasons.of, revisions[start : start + _JUDGED_AT_ONCE]
            )

    def why_waiting(self, work: Work) -> Wait | None:
        """By a ledger that may be a little out of date."""
        return self._recent_policy().why_waiting(work)

    def delivery_status(self, work: Work) -> DeliveryStatus:
        policy, entries = self._recent_policy(), entries_of(self.catalogue, work.id)
        lacking = {target.name for target in policy.targets}
        lacking -= {entry.target for entry in entries if entry.may_be_stored}
        ruling = policy.rule(work)
        due = [target.name for target in ruling.due if target.name in lacking]
        return DeliveryStatus(entries, due, ruling.wait if lacking else None)

    def close(self) -> None:
        self._background.shutdown(cancel_futures=True)
        self.pool.close()

    def _recent_policy(self) -> Policy:
        """A policy reads the whole ledger, so no request waits for a new one."""
        with self._policy_lock:
            if time.monotonic() - self._policy_time > _POLICY_SECONDS:
                self._policy_time = time.monotonic()
                renewal = self._background.submit(Policy, self.catalogue, self.config)
                renewal.add_done_callback(self._adopt_policy)
        return self._policy

    def _adopt_policy(self, renewal: Future[Policy]) -> None:
        if not renewal.cancelled():
            self._policy = renewal.result()

    def _load_similarity(self) -> None:
        for work_id in found_ids(self.catalogue, Search(), limit=1):
            self.similarity.similar_to(work_id)


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Shared = Annotated[Services, Depends(services_of)]


def base_url(request: Request) -> str:
    """The server's address as others reach it, without a final slash."""
    return services_of(request).config.web.url or str(request.base_url).rstrip("/")
