"""Keeping the catalogue's copy of a repository up to date."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any
from urllib.parse import urlencode

from lxml.etree import QName

from citation_styles import Record
from citation_styles.formats import dublin_core, mods_reading
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store import service_state
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.catalogue.store.sightings import NewSighting, store_records, withdraw_records
from harvester.core.captures import Provenance
from harvester.core.errors import HarvesterError
from harvester.core.http_client import DEFAULT_LIMITS, Limits, open_session, without_credentials
from harvester.sources.oai.client import Client, base_url
from harvester.sources.oai.replies import Identity, ListedRecord, Page, ProtocolError, ReplyError

FULL_HARVEST_INTERVAL = timedelta(days=7)
_MAX_RESTARTS = 2
# The protocol allows the announced size of a list to be an estimate.
_MIN_SHARE_OF_ANNOUNCED = 0.9
# A repository that is rebuilding its index lists little or nothing for a while.
_MAX_SHARE_VANISHED = 0.5
_ALWAYS_PLAUSIBLE_VANISHED = 20
_TRUST_ADVICE = "if that is right, run 'harvester oai' once with --trust-list"
_READERS = {
    "dc": dublin_core.from_element,
    "mods": mods_reading.from_element,
}


@dataclass(frozen=True, slots=True)
class Source:
    """A repository, or one set of it. `holding`: it is the archive system that we deliver to."""

    url: str
    set_spec: str | None = None
    metadata_prefix: str = "oai_dc"
    holding: bool = False

    @property
    def name(self) -> str:
        """The URL of its sightings. Sets are told apart, so that one never withdraws another's."""
        url = without_credentials(base_url(self.url))
        if not self.set_spec:
            return url
        return f"{url}{'&' if '?' in url else '?'}{urlencode({'set': self.set_spec})}"


@dataclass(slots=True)
class Tally:
    """`changed` includes new records. `full`: the whole list was read, not only its changes."""

    full: bool = False
    records: int = 0
    changed: int = 0
    withdrawn: int = 0
    without_metadata: int = 0


def harvest_repository(
    catalogue: Catalogue,
    url: str,
    *,
    set_spec: str | None = None,
    metadata_prefix: str = "oai_dc",
    holding: bool = False,
    **options: Any,
) -> Tally:
    """Bring the catalogue's works up to date with a repository; `options` are those of Harvest.

    Raises HarvesterError unless the repository was read to its end.
    """
    harvest = Harvest(catalogue, Source(url, set_spec, metadata_prefix, holding), **options)
    for _ in harvest.pages():
        pass
    merge_pending(catalogue)
    return harvest.tally


class Harvest:
    """One visit to a source. The checkpoint moves only once its last page is stored.

    `full` reads the whole list even if the changes would do. `trust_list` does so too, and
    believes a list that is suspiciously short.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        source: Source,
        *,
        contact: str = "",
        full: bool = False,
        trust_list: bool = False,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self.tally = Tally()
        self._catalogue = catalogue
        self._source = source
        self._name = source.name
        self._session = open_session(contact, limits)
        self._client = Client(self._session, base_url(source.url))
        self._force_full = full or trust_list
        self._trust_list = trust_list
        self._exclusions = load_exclusions(catalogue)
        self._previous = service_state.load_checkpoint(catalogue, self._name)
        # Else a visit without the flag would move the checkpoint past unmarked holdings.
        self._holding = source.holding or bool(self._previous and self._previous.holding)
        self._started = datetime.now(UTC)

    def pages(self) -> Iterator[list[Record]]:
        """Stores the list page by page, and yields each page's records once they are stored."""
        try:
            with self._session:
                yield from self._read_with_restarts(self._lower_bound(self._client.identify()))
        except ReplyError as error:
            raise HarvesterError(f"{self._name}: {error}") from error

    def _lower_bound(self, identity: Identity) -> str | None:
        previous = self._previous
        if self._force_full or not previous or not previous.response_date:
            return None
        is_other_format = previous.metadata_prefix != self._source.metadata_prefix
        if is_other_format or previous.holding != self._holding:
            return None
        # Even a repository that remembers deletions need not report that a record left a set.
        may_lose_silently = self._source.set_spec or not identity.remembers_deletions
        # A holding that one short list left out would be deposited a second time.
        needs_checking = may_lose_silently or self._holding
        if needs_checking and self._started - previous.last_full >= FULL_HARVEST_INTERVAL:
            return None
        return identity.lower_bound(previous.response_date)

    def _read_with_restarts(self, lower_bound: str | None) -> Iterator[list[Record]]:
        self.tally.full = lower_bound is None
        selection = {
            "metadataPrefix": self._source.metadata_prefix,
            "set": self._source.set_spec or None,
            "from": lower_bound,
        }
        reported: set[str] = set()
        for restarts_left in range(_MAX_RESTARTS, -1, -1):
            try:
                for records in self._read(self._client.list_records(selection)):
                    fresh = [record for record in records if record.id not in reported]
                    reported.update(record.id for record in fresh)
                    self.tally.records = len(reported)
                    yield fresh
                return
            except ProtocolError as error:
                if error.code != "badResumptionToken" or not restarts_left:
                    raise

    def _read(self, pages: Iterator[Page]) -> Iterator[list[Record]]:
        listed: set[str] = set()
        self.tally.without_metadata = 0
        first = next(pages)
        for page in chain([first], pages):
            listed.update(entry.identifier for entry in page.entries)
            yield self._store(page.entries)
        announced = first.list_size or 0
        if len(listed) < announced * _MIN_SHARE_OF_ANNOUNCED and not self._trust_list:
            raise ReplyError(
                f"the list ends after {len(listed):,} of {announced:,} records; {_TRUST_ADVICE}"
            )
        if self.tally.full:
            self._withdraw_all_but(listed)
        self._save_checkpoint(first.time)

    def _store(self, entries: list[ListedRecord]) -> list[Record]:
        provenance = Provenance(self._name, datetime.now(UTC))
        self.tally.without_metadata += sum(not e.deleted and e.metadata is None for e in entries)
        found = [
            NewSighting(provenance, record.id, record)
            for record in filter(None, map(_record, entries))
            if not self._exclusions.excludes_record(record)
        ]
        self.tally.changed += store_records(self._catalogue, SightingKind.OAI, found, self._holding)
        if deleted := [entry.identifier for entry in entries if entry.deleted]:
            self.tally.withdrawn += withdraw_records(self._catalogue, self._name, deleted)
        return [sighting.record for sighting in found]

    def _withdraw_all_but(self, listed: set[str]) -> None:
        known = service_state.live_identifiers(self._catalogue, self._name)
        vanished = known - listed
        plausible = max(_ALWAYS_PLAUSIBLE_VANISHED, len(known) * _MAX_SHARE_VANISHED)
        if len(vanished) > plausible and not self._trust_list:
            raise ReplyError(
                f"{len(vanished):,} of {len(known):,} records are no longer listed; {_TRUST_ADVICE}"
            )
        self.tally.withdrawn += withdraw_records(self._catalogue, self._name, vanished)

    def _save_checkpoint(self, response_date: datetime | None) -> None:
        previous = self._previous
        last_full = previous.last_full if previous and not self.tally.full else self._started
        checkpoint = service_state.Checkpoint(
            self._source.metadata_prefix, self._holding, response_date, last_full
        )
        service_state.save_checkpoint(self._catalogue, self._name, checkpoint)


def _record(entry: ListedRecord) -> Record | None:
    if entry.deleted or entry.metadata is None:
        return None
    name = QName(entry.metadata).localname
    if not (read := _READERS.get(name)):
        raise ReplyError(f"{entry.identifier} comes as <{name}>, which is neither oai_dc nor MODS")
    record = read(entry.metadata)
    record.id = entry.identifier
    return record
