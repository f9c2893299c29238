"""The real server, in a thread."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
from selectolax.lexbor import LexborHTMLParser

from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import iter_works
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store.database import Catalogue
from harvester.core.config.model import Config
from harvester.web.server import open_server


@dataclass
class Site:
    """`client` sends its forms as a browser does from the site's own pages."""

    url: str
    client: httpx.Client
    catalogue: Catalogue
    config: Config

    def works(self, title):
        everything = iter_works(self.catalogue, Selection(statuses=list(WorkStatus)))
        return [work for work in everything if work.record.title == title]

    def work(self, title):
        (work,) = self.works(title)
        return work

    def page(self, address, **parameters):
        response = self.client.get(address, params=parameters or None)
        assert response.status_code == 200, response.text
        return LexborHTMLParser(response.text)

    def texts(self, address, selector, **parameters):
        return texts_in(self.page(address, **parameters), selector)

    def decide(self, decision, /, *works, **fields):
        named = " ".join(f"{work.id}:{work.revision}" for work in works)
        return self.client.post(f"/decisions/{decision}", data={"works": named, **fields})


def texts_in(page, selector):
    page = LexborHTMLParser(page.text) if isinstance(page, httpx.Response) else page
    return [" ".join(node.text().split()) for node in page.css(selector)]


@contextmanager
def serving(location, folder, contact="", **web):
    settings = {"db": str(location), "folder": folder, "workers": 1, "contact": contact}
    config = Config.model_validate(settings | {"web": {"port": 0, **web}})
    with open_server(config) as server, Catalogue.open(location) as catalogue:
        thread = threading.Thread(target=server.run)
        thread.start()
        # Plain HTTP needs no certificates, and loading them is slow.
        options = {"headers": {"Origin": server.url}, "verify": False, "timeout": 60}
        try:
            with httpx.Client(base_url=server.url, follow_redirects=True, **options) as client:
                yield Site(server.url, client, catalogue, config)
        finally:
            server.stop()
            thread.join()
