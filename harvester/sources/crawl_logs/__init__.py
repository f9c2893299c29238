"""Reading what other crawlers say they fetched."""

from harvester.sources.crawl_logs.entry import LogEntry
from harvester.sources.crawl_logs.reading import read_crawl_log, select_documents

__all__ = ["LogEntry", "read_crawl_log", "select_documents"]
