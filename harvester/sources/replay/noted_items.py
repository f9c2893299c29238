"""What only the whole input can tell: where links lead, and what has gone since it was captured."""

from collections.abc import Iterable, Iterator

from harvester.catalogue.store.replay_journal import ReplayJournal
from harvester.catalogue.store.replay_notes import Role
from harvester.core.items import Change, ChangeItem, ListItem, PipelineItem, RedirectItem


def items_from_notes(
    journal: ReplayJournal, lists: Iterable[str], documents: Iterable[str]
) -> Iterator[PipelineItem]:
    """Given the URLs that the catalogue holds. It ignores a change older than its own capture."""
    yield from (RedirectItem(*hop) for hop in journal.redirects_to_documents())
    for role, provenance in journal.last_answers(lists):
        if role is Role.PLAIN_PAGE:
            yield ListItem(provenance, [], records=[])
        elif role is Role.REMOVED:
            yield ChangeItem(provenance, Change.PAGE_REMOVED)
    for role, provenance in journal.last_answers(documents):
        if role in (Role.PLAIN_PAGE, Role.LIST, Role.REMOVED, Role.NO_FILE):
            yield ChangeItem(provenance, Change.FILE_REPLACED)
    newest = {
        seen.url: (role, seen) for role, seen in journal.last_answers(journal.failed_entry_links())
    }
    for role, provenance in newest.values():
        if role is Role.REMOVED:
            yield ChangeItem(provenance, Change.FILE_WITHDRAWN)
        elif role is Role.FAILED:
            yield ChangeItem(provenance, Change.FILE_UNAVAILABLE)
