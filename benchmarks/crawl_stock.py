"""The yardstick for crawl_speed: a stock CrawlSpider that only follows links.

python -m benchmarks.crawl_stock URL
"""

import socket
import sys
from urllib.parse import urlsplit

from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from tests.support.mock_resolver import LOOPBACK


class StockSpider(CrawlSpider):
    name = "stock"
    rules = (Rule(LinkExtractor()),)


def main() -> None:
    # Twisted looks up names with this function; no page can make it leave loopback.
    socket.gethostbyname = lambda name: LOOPBACK
    settings = {
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    process = CrawlerProcess(settings)
    domain = (urlsplit(sys.argv[1]).hostname or "").removeprefix("www.")
    process.crawl(StockSpider, start_urls=[sys.argv[1]], allowed_domains=[domain])
    process.start()


if __name__ == "__main__":
    main()
