"""What a crawl knows from earlier nights, and what it leaves for the next."""

import asyncio
import hashlib
from datetime import UTC, datetime

from citation_styles import PARSER_VERSION
from harvester import __version__
from harvester.catalogue.store import crawl_state
from harvester.catalogue.store.crawl_state import Checkpoint, KnownList, PastVisit, Progress
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sightings import mark_unchanged
from harvester.core.urls import site_of, url_key
from harvester.crawl.frontier import LISTS_DUE
from harvester.crawl.scope import Scope
from harvester.crawl.urls import normal_url
from harvester.run import Run


class Memory:
    """Collects changes and stores them in batches. Tell it only what is in the catalogue."""

    def __init__(self, run: Run, crawl_name: str) -> None:
        # A page that was read with other rules has to be read again, changed or not.
        rules = f"{__version__} {PARSER_VERSION} {_page_rules(run)}"
        self.reader = hashlib.blake2b(rules.encode(errors="replace"), digest_size=6).hexdigest()
        self._run = run
        self._name = crawl_name
        self._visited: dict[str, asyncio.Task[set[int]]] = {}
        self._list_keys: set[int] = set()
        self._pending = Checkpoint()
        self._unchanged: list[str] = []

    async def load_lists(self, scope: Scope) -> list[KnownList]:
        def wanted(url: str) -> bool:
            return bool(normal := normal_url(url)) and scope.admits(normal)

        lists = await self._run.in_catalogue(crawl_state.known_lists, wanted)
        self._list_keys = {url_key(known.url) for known in lists}
        return lists

    async def load_progress(self) -> list[Progress]:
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

    def remember(self, visit: PastVisit) -> None:
        self._pending.visits.append(visit)

    def note_unchanged(self, url: str) -> None:
        self._unchanged.append(url)

    async def invalidate(self, url: str) -> None:
        """Call this before the catalogue changes for a URL that was read before.

        Otherwise a crash could leave validators that vouch for entries no longer stored.
        """
        await self._run.in_catalogue(crawl_state.drop_visit, url)

    async def save(self, progress: dict[str, Progress]) -> None:
        """`progress` is emptied, and stored together with all that was noted so far."""
        checkpoint, unchanged = self._pending, self._unchanged
        checkpoint.progress = progress.copy()
        progress.clear()
        self._pending, self._unchanged = Checkpoint(), []
        if checkpoint.progress or checkpoint.visits or unchanged:
            await self._run.in_catalogue(self._store, checkpoint, unchanged)

    async def end_night(self, finished: bool) -> None:
        """The next run starts afresh; or it goes on, but with the lists first."""
        due_by = None if finished else datetime.now(UTC) + LISTS_DUE
        await self._run.in_catalogue(crawl_state.drop_progress, self._name, due_by)

    def _store(self, catalogue: Catalogue, checkpoint: Checkpoint, unchanged: list[str]) -> None:
        if unchanged:
            mark_unchanged(catalogue, unchanged, datetime.now(UTC))
        crawl_state.save_checkpoint(catalogue, self._name, checkpoint)


def _page_rules(run: Run) -> str:
    pages, citations = run.config.pages, run.config.citations
    return f"{sorted(pages.keep)} {pages.model_dump(exclude={'keep'})} {citations.model_dump()}"
