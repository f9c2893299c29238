"""Scrapy's `-O` and `-o`: one CSL-JSON record per entry, although a list is one item."""

from typing import Any

from scrapy import Spider
from scrapy.extensions.feedexport import FeedExporter

from harvester.catalogue.store.sightings import sighting_key
from harvester.core.items import DocumentItem, ListItem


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
