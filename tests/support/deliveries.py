"""A catalogue with a configuration, for tests of delivery."""

from harvester.catalogue.query.works import get_work
from harvester.catalogue.review.decisions import deciding
from harvester.core.config.model import Config
from harvester.core.file_store import FileStore
from harvester.delivery import deliver
from tests.support.harvests import SITE, paper_of, record, see_document, see_list, work_titled

CC_BY = "https://creativecommons.org/licenses/by/4.0/"
TITLES = (
    "Salzwiesen im Wandel der Gezeiten",
    "Acoustic tracking of harbour porpoises",
    "Deichbau und Dorfverfassung in der Frühen Neuzeit",
    "A sediment budget for tidal inlets",
    "Mikroplastik in Miesmuscheln",
)


class Library:
    """`settings` is the [delivery] table."""

    def __init__(self, catalogue, folder):
        self.catalogue, self.folder, self.settings = catalogue, folder, {}
        self.store = FileStore(str(folder / "files"))
        self.outbox = folder / "outbox"
        self._pages = 0

    @property
    def config(self):
        return Config(db=str(self.folder / "catalogue.db"), delivery=self.settings)

    def use(self, archive, **settings):
        self.settings["targets"] = [archive.settings | settings]

    def add(self, title=TITLES[0], **fields):
        """A work that has a page to itself."""
        self._pages += 1
        see_list(self.catalogue, f"/list-{self._pages}", [record(title, **fields)])
        return work_titled(self.catalogue, title)

    def add_several(self, count):
        return [self.add(title) for title in TITLES[:count]]

    def add_with_file(self, title=TITLES[0], path="/paper.pdf", paper=(), **fields):
        """The file has an open licence, unless `paper` says otherwise."""
        paper = paper_of(record(title, **fields), **{"license": CC_BY} | dict(paper))
        see_document(self.catalogue, path, paper, store=self.store, merge=False)
        return self.add(title, pdf=SITE + path, **fields)

    def decide(self, verb, *arguments, **options):
        with deciding(self.catalogue, "Reviewer Rehbein") as action:
            getattr(action, verb)(*arguments, **options)
        return action

    def current(self, work):
        return get_work(self.catalogue, work.id)

    def deliver(self, dry_run=False):
        return deliver(self.catalogue, self.config, dry_run=dry_run)

    def waiting(self):
        return [entry.wait.reason.value for entry in self.deliver(dry_run=True).waiting]

    def bag(self, work):
        return self.outbox / f"harvester-{work.id}"
