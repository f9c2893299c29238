"""Scrapy's settings. The spiders bring their own, so these hold in any project or script.

Whatever a project or `-s` sets outranks them, and tables of components are merged.
"""

from typing import Any

BOT_NAME = "harvester"
SPIDER_MODULES = ["harvester.spiders"]
COMMANDS_MODULE = "harvester.cli.scrapy_commands"
LOG_LEVEL = "INFO"
# Both open a port that runs Python.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

every_spider: dict[str, Any] = {
    "EXTENSIONS": {
        "scrapy.extensions.feedexport.FeedExporter": None,
        "harvester.extensions.feeds.RecordFeedExporter": 0,
        "harvester.extensions.run.Run": 10,
        "harvester.extensions.interrupts.Interrupts": 20,
    },
    "ITEM_PIPELINES": {
        "harvester.pipelines.papers.PapersPipeline": 100,
        "harvester.pipelines.citations.CitationsPipeline": 200,
        "harvester.pipelines.store.StorePipeline": 400,
    },
    "FEED_EXPORTERS": {"csv": "harvester.extensions.feeds.RecordCsvExporter"},
    "FEED_EXPORT_ENCODING": "utf-8",
    "DEFAULT_DROPITEM_LOG_LEVEL": "DEBUG",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}

live_spiders: dict[str, Any] = {
    "SCHEDULER": "harvester.scheduler.scheduler.FocusedScheduler",
    # A request goes down this list, among Scrapy's own, and its response comes back up.
    "DOWNLOADER_MIDDLEWARES": {
        "harvester.middlewares.rendering.RenderingMiddleware": 40,
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "harvester.middlewares.scope.ScopeMiddleware": 50,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "harvester.middlewares.robots.RobotsMiddleware": 100,
        "harvester.middlewares.revalidation.RevalidationMiddleware": 540,
        "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
        "harvester.middlewares.redirects.RedirectMiddleware": 600,
        "harvester.middlewares.pace.PaceMiddleware": 950,
    },
    "DOWNLOAD_HANDLERS": dict.fromkeys(("data", "file", "ftp", "s3"))
    | dict.fromkeys(
        ("http", "https"), "harvester.middlewares.download_handler.GuardedDownloadHandler"
    ),
    # What a callback yields comes up this list.
    "SPIDER_MIDDLEWARES": {
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "harvester.middlewares.recording.RecordingMiddleware": 910,
        "harvester.middlewares.removals.RemovalsMiddleware": 920,
        "harvester.middlewares.traps.TrapsMiddleware": 930,
        "harvester.middlewares.focus.FocusMiddleware": 940,
    },
    "ITEM_PIPELINES": {
        "harvester.pipelines.route.RoutePipeline": 300,
        "harvester.pipelines.archive.ArchivePipeline": 350,
    },
    "CONCURRENT_REQUESTS": 32,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 4,
    # In order, so that an entry's links have their role before the page's links are queued.
    "CONCURRENT_ITEMS": 1,
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 100_000_000,
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_DELAY_JITTER": 0,
    "DOWNLOAD_WARNSIZE": 0,
    "COOKIES_ENABLED": False,
    # It would stand in the WARC, and may be the address of someone who is later forgotten.
    "REFERRER_POLICY": "no-referrer",
    "HTTPERROR_ALLOW_ALL": True,
    # Or every retry, and every later night, would get the same error from the cache.
    "HTTPCACHE_IGNORE_HTTP_CODES": [408, 429, *range(500, 600)],
    "REDIRECT_MAX_TIMES": 10,
    # The spider follows these as links, having read the page too.
    "METAREFRESH_ENABLED": False,
    "RETRY_EXCEPTIONS": ["harvester.middlewares.download_handler.NoAnswerError"],
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
}
