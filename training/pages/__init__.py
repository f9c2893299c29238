"""Every labelled page that the models learn from."""

import json
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from training.pages.labelled import labelled_pages
from training.pages.written import written_pages

FOLDS = 5


class LabelledPage(NamedTuple):
    """`labels` are as in the corpus. `origin` is the corpus's folder, "pages" or "lists"; or
    "further" for its pages that we labelled; or "written" for those that we invented."""

    origin: str
    name: str
    body: bytes
    labels: dict[str, Any]

    @property
    def site(self) -> str:
        return str(self.labels.get("site") or self.labels["source"]["repo"])

    @property
    def fold(self) -> int:
        return fold_of(self.site)


def fold_of(site: str) -> int:
    return int(sha256(site.encode()).hexdigest(), 16) % FOLDS


def all_pages(corpus: Path) -> Iterator[LabelledPage]:
    for origin in ("pages", "lists"):
        for path in sorted(corpus.glob(f"{origin}/*.json")):
            body = path.with_suffix(".html").read_bytes()
            yield LabelledPage(origin, path.stem, body, json.loads(path.read_text("utf-8")))
    yield from (LabelledPage("further", *page) for page in labelled_pages(corpus))
    yield from (LabelledPage("written", *page) for page in written_pages())
