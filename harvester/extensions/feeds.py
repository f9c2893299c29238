"""Scrapy's `-O` and `-o`: one CSL-JSON record per entry, although a list is one item."""

from typing import Any

from scrapy import Spider
from scrapy.exporters import CsvItemExporter
from scrapy.extensions.feedexport import FeedExporter

from citation_styles import Record
from citation_styles.formats.outgoing import date_text
from citation_styles.formats.table import as_text
from harvester.catalogue.store.sightings import sighting_key
from harvester.core.items import DocumentItem, ListItem

_COLUMNS = (
    *("id", "type", "title", "author", "editor", "issued", "container-title", "volume", "issue"),
    *("page", "publisher", "publisher-place", "DOI", "URL", "pdf", "confidence", "raw", "source"),
)


class RecordFeedExporter(FeedExporter):
    def item_scraped(self, item: Any, spider: Spider) -> None:
        entries = item.entries if isinstance(item, DocumentItem) else item
        if isinstance(entries, dict):
            super().item_scraped(entries, spider)
        if not isinstance(entries, ListItem):
            return
        url = entries.provenance.url
        for hit, record in zip(entries.hits, entries.records or (), strict=True):
            if record:
                exported = record.to_csl()
                exported["id"] = sighting_key(url, hit.text)
                exported["custom"]["source"] = url
                super().item_scraped(exported, spider)


class RecordCsvExporter(CsvItemExporter):
    """A record as plain cells. The columns are fixed, since the first record may lack some."""

    def export_item(self, item: dict[str, Any]) -> None:
        record = Record.from_csl(item)
        cells = item | item.get("custom", {}) | {"issued": date_text(record)}
        for role, names in (("author", record.authors), ("editor", record.editors)):
            cells[role] = "; ".join(name.inverted() for name in names)
        self.fields_to_export = self.fields_to_export or _COLUMNS
        super().export_item({name: as_text(str(value)) for name, value in cells.items()})
