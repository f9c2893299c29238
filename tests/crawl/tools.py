"""Small sites, and a harvester that runs in a folder of its own with the mock resolver."""

import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harvester.catalogue.query.works import iter_works
from harvester.catalogue.schema.base import metadata
from harvester.catalogue.store.database import Catalogue
from tests.support.forked import Forked
from tests.support.server import Reply
from tests.support.university import WORKS

ROOT = Path(__file__).parents[2]
ARTICLES = [work for work in WORKS if work.pdf_path and work.container and work.pages]
_SUBJECTS = [
    f"{kind} {thing}"
    for kind in ("salty", "tidal", "drifting", "frozen", "ancient", "northern", "eroded", "buried")
    for thing in ("marshes", "creeks", "dunes", "islands", "harbours", "meadows", "reefs", "dykes")
]


def page(body, title="Seite", head=""):
    return f"<!DOCTYPE html><title>{title}</title>{head}<h1>{title}</h1>{body}"


def links(*targets):
    """Each target is a path, or a path and its text."""
    pairs = ((target, "Seite") if isinstance(target, str) else target for target in targets)
    return " ".join(f'<a href="{href}">{text}</a>' for href, text in pairs)


def titles_about(topic, count=3):
    """Titles that differ enough from those of any other topic to be works of their own."""
    chance = random.Random(topic)
    return [
        "{} and {} near {} with {}".format(*chance.sample(_SUBJECTS, 4)).capitalize()
        for _ in range(count)
    ]


def entry(title, link="", authors="Brühlmann, J., &amp; Oltrogge, A.", year=2019):
    volume, start = random.Random(title).sample(range(1, 400), 2)
    source = f"<i>Journal of Coastal Studies</i>, {volume}(3), {start}–{start + 17}."
    return f"<li>{authors} ({year}). {title}. {source} {link}</li>"


def entry_for(work, href, text="PDF"):
    authors = ", ".join(f"{name.family}, {name.given[0]}." for name in work.authors)
    source = f"<i>{work.container}</i>, {work.pages.replace('-', '–')}."
    return f"<li>{authors} ({work.year}). {work.title}. {source} {links((href, text))}</li>"


def list_page(topic, extra="", count=3, entries="", head=""):
    """A publication list whose titles are `titles_about(topic)`."""
    items = "".join(map(entry, titles_about(topic, count)))
    return page(f"<ul>{items}{entries}</ul><nav>{extra}</nav>", "Publications", head)


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def by_host(sites):
    """Pages for a `Server` that answers for several *.test hosts."""

    def answer(request):
        pages = sites.get(request.headers["Host"].partition(":")[0], {})
        found = pages.get(request.target)
        return found(request) if callable(found) else found

    return {"/*": answer}


def hosts_asked(server):
    return {request.headers["Host"].partition(":")[0] for request in server.requests}


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def summary(self):
        return json.loads(self.stdout)

    def problem_at(self, ending):
        (status,) = {
            problem["status"]
            for problem in self.summary["problem_examples"]
            if problem["source"].endswith(ending)
        }
        return status


class Harvester:
    def __init__(self, folder, config=""):
        self.folder = folder
        self.db = str(folder / "catalogue.db")
        folder.mkdir(exist_ok=True)
        self.configure(config)

    def configure(self, crawl_table):
        (self.folder / "harvester.toml").write_text(f"workers = 1\n[crawl]\n{crawl_table}\n")

    def start(self, *arguments, module="tests.support.mock_resolver", env=None, fresh=False):
        """`fresh` starts a new interpreter, with pipes for its output."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not (name.startswith("HARVESTER_") or name.lower().endswith("_proxy"))
        }
        env = inherited | {"PYTHONPATH": str(ROOT), "HARVESTER_DB": self.db} | (env or {})
        if not fresh:
            return Forked(module, [*map(str, arguments)], self.folder, env)
        return subprocess.Popen(
            [sys.executable, "-m", module, *map(str, arguments)],
            cwd=self.folder,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def run(self, *arguments, **options):
        return finished(self.start(*arguments, **options))

    def start_crawl(self, *arguments, **options):
        return self.start("crawl", "--delay", 0, "--format", "jsonl", *arguments, **options)

    def crawl(self, *arguments, **options):
        return finished(self.start_crawl(*arguments, **options))

    def scrapy_crawl(self, *arguments, **options):
        env = {"SCRAPY_SETTINGS_MODULE": "harvester.settings"}
        return self.run("crawl", *arguments, module="scrapy", env=env, **options)

    def works(self):
        with Catalogue.open(self.db) as catalogue:
            return list(iter_works(catalogue))

    def titles(self):
        return {work.record.title for work in self.works()}

    def holdings(self):
        """What two harvests must agree on: each work's title and year, and its files."""
        return sorted(
            (work.record.title, work.record.year or 0, sorted(files_of(work)))
            for work in self.works()
        )

    def files_of(self, title):
        works = [work for work in self.works() if work.record.title == title]
        assert works
        return set().union(*map(files_of, works))

    def sightings(self):
        return self.rows("sightings")

    def rows(self, table):
        with Catalogue.open(self.db) as catalogue, catalogue.reading() as connection:
            return connection.execute(metadata.tables[table].select()).all()


def files_of(work):
    return {item.sha256 for item in work.items if item.sha256}


def finished(process):
    with process:
        try:
            stdout, stderr = process.communicate(timeout=240)
        finally:
            process.kill()
    assert "Traceback" not in stderr, stderr
    return Result(process.poll(), stdout, stderr)
