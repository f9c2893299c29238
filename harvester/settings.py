"""Scrapy settings for every spider. Those for live crawls come from harvester.toml."""

from scrapy.settings import default_settings

BOT_NAME = "harvester"
SPIDER_MODULES = ["harvester.spiders"]
COMMANDS_MODULE = "harvester.cli.scrapy_commands"

ITEM_PIPELINES = {
    "harvester.pipelines.full_text.FullTextPipeline": 100,
    "harvester.pipelines.citations.CitationsPipeline": 200,
    "harvester.pipelines.route.RoutePipeline": 300,
    "harvester.pipelines.store.StorePipeline": 400,
}
# Both open a port that runs Python. Set to None in EXTENSIONS, they would still be imported.
EXTENSIONS_BASE = {
    name: order
    for name, order in default_settings.EXTENSIONS_BASE.items()
    if not name.endswith((".TelnetConsole", ".RemoteControl"))
}
EXTENSIONS = {
    "scrapy.extensions.feedexport.FeedExporter": None,
    "harvester.feeds.RecordFeedExporter": 0,
    "harvester.shutdown.CloseWhenDrained": 0,
}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

ROBOTSTXT_OBEY = True
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = {"data": None, "file": None, "ftp": None, "s3": None}

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"
DEFAULT_DROPITEM_LOG_LEVEL = "DEBUG"
