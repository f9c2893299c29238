"""`scrapy parse URL`: what the `uni` spider makes of one page, with a scratch catalogue."""

import argparse
import tempfile
from itertools import chain
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.commands import parse
from scrapy.utils import display

from harvester.core.config import load_config
from harvester.core.items import ListItem


class Command(parse.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        opts.spider = opts.spider or "uni"
        if opts.spider != "uni":
            return super().run(args, opts)
        assert self.settings is not None
        # The entries' PDFs are not what was asked for.
        self.settings["ITEM_PIPELINES"]["harvester.pipelines.route.RoutePipeline"] = None
        named = opts.spargs.get("config") or self.settings["HARVESTER_CONFIG"]
        config = load_config(Path(named) if named else None, None)
        with tempfile.TemporaryDirectory() as folder:
            scratch = {"db": f"{folder}/catalogue.db", "files": None, "warcs": None}
            opts.spargs = {
                "domain": args,
                **opts.spargs,
                "config": config.model_copy(update=scratch),
            }
            return super().run(args, opts)

    def scraped_data(self, args: Any) -> list[Any]:
        """Scrapy would not wait for the pipelines, and print the items before they are parsed."""
        items, requests, opts, *rest = args
        without = argparse.Namespace(**vars(opts) | {"pipelines": False})
        outputs = super().scraped_data((items, requests, without, *rest))  # type: ignore[arg-type]
        wanted = items if opts.pipelines or opts.output or opts.overwrite_output else []
        return [*wanted, *(output for output in outputs if isinstance(output, Request))]

    def print_items(self, lvl: int | None = None, colour: bool = True) -> None:
        """Scrapy's way of printing them fails on named tuples."""
        print("# Scraped Items ", "-" * 60)
        items = chain(*self.items.values()) if lvl is None else self.items.get(lvl, [])
        display.pprint(list(map(_shown, items)), colorize=colour)


def _shown(item: Any) -> Any:
    if not isinstance(item, ListItem):
        return item
    records = [record.to_csl() for record in item.records or () if record]
    return {"url": item.provenance.url, "hits": [hit.text for hit in item.hits], "records": records}
