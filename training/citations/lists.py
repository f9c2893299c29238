"""The labelled pages: their hits, and those as examples in endless variations."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from random import Random

from citation_styles.parser.labels import Label
from extractor.pages import Hit, find_hits, parse_html
from training.citations.alignment import Labels, aligned, plain
from training.citations.examples import LINE_BREAK, Example, Piece
from training.citations.expansion import Context, Grammar
from training.citations.markup import with_markup_habits

FOLDS = 5
_NEW_VALUES = {
    Label.TITLE: ("title_text", 0.5),
    Label.JOURNAL: ("journal_name", 0.3),
    Label.BOOKTITLE: ("volume_title", 0.15),
}


@dataclass(slots=True)
class Page:
    """`entries` holds each hit's labels, or None if it is no labelled entry."""

    path: Path
    labels: Labels
    hits: list[Hit]
    entries: list[Labels | None]
    examples: list[Example | None]

    @property
    def fold(self) -> int:
        site = self.labels.get("site") or self.labels.get("source", {}).get("repo", self.path.stem)
        return int(sha256(site.encode()).hexdigest(), 16) % FOLDS


def read_pages(folders: Sequence[Path]) -> list[Page]:
    """Each document that has its labels in a .json file beside it."""
    paths = [path for folder in folders for path in sorted(folder.iterdir())]
    return [_read_page(path) for path in paths if path.suffix != ".json" and _labels(path).exists()]


def _labels(path: Path) -> Path:
    return path.with_name(f"{path.name.partition('.')[0]}.json")


def _read_page(path: Path) -> Page:
    labels = json.loads(_labels(path).read_text("utf-8"))
    return page_of(path, labels, find_hits(parse_html(path.read_bytes(), "")).hits)


def page_of(path: Path, labels: Labels, hits: list[Hit]) -> Page:
    entries = [_entry_in(hit, labels["entries"]) for hit in hits]
    examples = [entry and aligned(hit, entry) for hit, entry in zip(hits, entries, strict=True)]
    return Page(path, labels, hits, entries, [example or None for example in examples])


def _entry_in(hit: Hit, entries: Sequence[Labels]) -> Labels | None:
    """The entry of which the hit prints most."""
    text = plain(hit.text)

    def printed(entry: Labels) -> int:
        values = [entry.get(key) for key in ("title", "container", "year", "volume", "pages")]
        parts = list(map(plain, (*values, *entry["authors"])))
        return sum(len(part) if part in text else -len(part) for part in parts)

    return max((e for e in entries if plain(e["title"]) in text), key=printed, default=None)


def variations(pages: Sequence[Page], grammar: Grammar, seed: int) -> Iterator[Example]:
    """A long list counts for less than its length, since its entries teach much the same."""
    random = Random(seed)
    lists = [(page, list(filter(None, page.examples))) for page in pages]
    weights = [len(examples) ** 0.6 for _, examples in lists]
    while True:
        for page, examples in random.choices(lists, weights, k=1000):
            context = Context(random, "de" if page.labels["language"] == "de" else "en")
            yield Example(_varied(random.choice(examples).pieces, grammar, context))


def _varied(pieces: list[Piece], grammar: Grammar, context: Context) -> list[Piece]:
    """With other values, other markup, and what a careless cut leaves before and behind it."""
    random = context.random
    for label, (rule, chance) in _NEW_VALUES.items():
        places = [n for n, piece in enumerate(pieces) if piece.label is label]
        if len(places) == 1 and random.random() < chance and max(pieces[places[0]].text) < "\u3040":
            new = pieces[places[0]]._replace(text=grammar.text(rule, context))
            pieces = [*pieces[: places[0]], new, *pieces[places[0] + 1 :]]
    chance = random.random()
    if chance < 0.3:
        kept = ("italic", "bold", "link") if chance < 0.2 else ()
        pieces = [p._replace(emphasis=tuple(k for k in p.emphasis if k in kept)) for p in pieces]
    if chance < 0.1:
        pieces = with_markup_habits(pieces, random)
    if random.random() < 0.1 and pieces[0].label is not Label.OTHER:
        opening = grammar.expand("opening", context)
        pieces = [*opening, *pieces] if all(p.label is Label.OTHER for p in opening) else pieces
    if random.random() < 0.1:
        pieces = [*pieces, Piece(LINE_BREAK), *grammar.expand("afterword", context)]
    return pieces
