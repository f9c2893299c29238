"""Why each work in the queue waits. The delivery policy judges one at a time, so this remembers."""

import threading
from collections.abc import Callable, Sequence

from harvester.catalogue.query.browsing import Revision
from harvester.catalogue.query.overview import doubted_ids
from harvester.catalogue.query.works import Work, iter_works_with_ids
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.runs import recent_runs
from harvester.delivery import Wait

NOT_WAITING = "nothing"


class WaitReasons:
    """A reason holds until its work changes, gains or loses a possible duplicate, or a run ends."""

    def __init__(self, catalogue: Catalogue, why_waiting: Callable[[Work], Wait | None]) -> None:
        self._catalogue = catalogue
        self._why_waiting = why_waiting
        self._known: dict[tuple[Revision, bool], str] = {}
        self._runs: object = None
        self._lock = threading.Lock()

    def of(self, revisions: Sequence[Revision], most: int | None = None) -> dict[str, str]:
        """By work. Empty if more than `most` would have to be judged first."""
        runs = [run.finished for run in recent_runs(self._catalogue, 3)]
        with self._lock:
            if runs != self._runs:
                self._known, self._runs = {}, runs
            known = self._known
        doubted = doubted_ids(self._catalogue)
        states = {seen.work_id: (seen, seen.work_id in doubted) for seen in revisions}
        unknown = [work_id for work_id, state in states.items() if state not in known]
        if most is not None and len(unknown) > most:
            return {}
        for work in iter_works_with_ids(self._catalogue, unknown):
            wait = self._why_waiting(work)
            known[states[work.id]] = wait.reason.value if wait else NOT_WAITING
        return {work_id: known[state] for work_id, state in states.items() if state in known}
