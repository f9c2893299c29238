"""What a crawl knows from earlier nights, and what it leaves for the next."""

import asyncio
from datetime import UTC, datetime

from harvester.catalogue.store import crawl_state
from harvester.catalogue.store.crawl_state import KnownList, PastVisit, Progress
from harvester.core.normal_urls import normal_url
from harvester.core.stages import rules_digest
from harvester.core.urls import site_of, url_key
from harvester.extensions.run import Run
from harvester.scheduler.frontier import LISTS_DUE
from harvester.sources.sites.scope import Scope


class Memory:
    """Collects changes and stores them in batches. Tell it only what is in the catalogue."""

    def __init__(self, run: Run, crawl_name: str) -> None:
        # A page that was read with other rules has to be read again, changed or not.
        self.reader = rules_digest(run.config)
        self._run = run
        self._name = crawl_name
        self._visited: dict[str, asyncio.Task[set[int]]] = {}
        self._list_keys: set[int] = set()
        self.visits: list[PastVisit] = []
        self.lists: list[KnownList] = []

    async def load(self, scope: Scope) -> list[Progress]:
        """Learn the known lists. Returns how far an unfinished crawl had come."""

        def wanted(url: str) -> bool:
            return bool(normal := normal_url(url)) and scope.admits(normal)

        self.lists = await self._run.in_catalogue(crawl_state.known_lists, wanted)
        self._list_keys = {url_key(known.url) for known in self.lists}
        await self._run.in_catalogue(crawl_state.drop_progress, self._name, datetime.now(UTC))
        return await self._run.in_catalogue(crawl_state.load_progress, self._name)

    def had_list(self, url: str) -> bool:
        return bool(self._list_keys) and url_key(url) in self._list_keys

    async def recall(self, url: str) -> PastVisit | None:
        site = site_of(url)
        if site not in self._visited:
            loading = self._run.in_catalogue(crawl_state.visited_keys, site, self.reader)
            self._visited[site] = asyncio.create_task(loading)
        visited = await self._visited[site]
        if not visited or (key := url_key(url)) not in visited:
            return None
        past = await self._run.in_catalogue(crawl_state.past_visit, key)
        # A replay or a deletion may have changed what the catalogue holds of the page.
        return past if past and bool(past.outlook.list_digest) <= self.had_list(url) else None

    async def save(self, progress: dict[str, Progress]) -> None:
        """Store and empty `progress` and `visits`."""
        visits, self.visits, changes = self.visits, [], list(progress.values())
        progress.clear()
        if visits or changes:
            await self._run.in_catalogue(crawl_state.save_checkpoint, self._name, visits, changes)

    async def end_night(self, finished: bool) -> None:
        """The next run starts afresh; or it goes on, but with the lists first."""
        due_by = None if finished else datetime.now(UTC) + LISTS_DUE
        await self._run.in_catalogue(crawl_state.drop_progress, self._name, due_by)
