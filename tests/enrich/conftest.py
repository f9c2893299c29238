import json

import pytest

from tests.support.server import Reply, Server


class MockCrossref:
    """Answers a lookup from `works`, and any search with the first of them."""

    def __init__(self):
        self.works = []
        self.headers = {"x-rate-limit-limit": "1000", "x-rate-limit-interval": "1s"}

    def add(self, work, **changes):
        """Register a work of the invented university."""
        item = {
            "DOI": work.doi,
            "type": "journal-article",
            "title": [work.title],
            "author": [{"given": who.given, "family": who.family} for who in work.authors],
            "issued": {"date-parts": [[work.year]]},
            "container-title": [work.container],
            "volume": work.volume,
            "page": work.pages,
            "score": 99.0,
        }
        self.works.append(item | changes)

    def __call__(self, request):
        if request.path == "/works":
            assert set(request.query) == {"query.bibliographic", "rows"}
            return self._reply({"items": self.works[: int(request.query["rows"][0])]})
        for work in self.works:
            if request.path == f"/works/{work['DOI']}":
                return self._reply(work)
        return Reply("Resource not found.", 404, "text/plain", self.headers)

    def _reply(self, message):
        body = json.dumps({"status": "ok", "message": message})
        return Reply(body, content_type="application/json", headers=self.headers)


@pytest.fixture
def crossref():
    return MockCrossref()


@pytest.fixture
def server(crossref):
    with Server({"/works*": crossref}) as server:
        yield server
