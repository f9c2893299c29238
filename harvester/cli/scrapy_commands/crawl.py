"""`scrapy crawl`, with the summary, one-line errors and exit status of `harvester`."""

import argparse
import sys

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.utils.conf import arglist_to_dict

from harvester.cli.harvest import report
from harvester.cli.output import report_error
from harvester.core.errors import HarvesterError
from harvester.runner import drive
from harvester.spiders.arguments import check_settings


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        try:
            check_settings(self.settings, arglist_to_dict(opts.set))
        except HarvesterError as error:
            report_error(str(error))
            sys.exit(error.exit_status)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = self.crawler_process
        assert isinstance(process, AsyncCrawlerProcess)
        names = process.spider_loader.list()
        if len(args) != 1 or args[0] not in names:
            raise UsageError(f"name one spider: {', '.join(sorted(names))}", print_help=False)
        crawler = self._create_crawler(args[0])
        (result,) = drive(process, [(crawler, opts.spargs)], lambda summary: None)
        if isinstance(result, HarvesterError):
            report_error(str(result))
            self.exitcode = result.exit_status
        else:
            # Standard output may carry the feed.
            report(result, to_stderr=True)
            self.exitcode = 1 if result.failed else 0
