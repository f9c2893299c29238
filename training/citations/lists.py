"""The labelled pages: their hits, and those as examples in endless variations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from zlib import crc32

from citation_styles.parser.labels import Label
from citation_styles.parser.references import readable
from citation_styles.parser.tagger.features import company_of
from citation_styles.parser.tokens import tokenize
from extractor.pages import Hit, find_hits, parse_html
from training.citations.alignment import Labels, aligned, plain
from training.citations.examples import LINE_BREAK, Example, Piece
from training.citations.expansion import Context, Grammar
from training.citations.markup import with_markup_habits
from training.pages import LabelledPage

PARTS = 3
"""The sites are held out from the tagger in thirds, since each part costs a training run."""
_NEW_VALUES = {
    Label.TITLE: ("title_text", 0.5),
    Label.JOURNAL: ("journal_name", 0.3),
    Label.BOOKTITLE: ("volume_title", 0.15),
}
_ALONE_SHARE = 0.15

Values = dict[tuple[Label, str, bool], list[str]]
"""By the field, the page's language, and whether the script is East Asian."""


@dataclass(slots=True)
class Page:
    """`entries` holds each hit's labels, or None if it is no labelled entry."""

    source: LabelledPage
    hits: list[Hit]
    entries: list[Labels | None]
    examples: list[Example]

    @property
    def part(self) -> int:
        return crc32(self.source.site.encode()) % PARTS

    @property
    def language(self) -> str:
        return str(self.source.labels["language"])

    @property
    def is_real(self) -> bool:
        return self.source.origin != "written"


def read_pages(sources: Iterable[LabelledPage]) -> list[Page]:
    """Those with entries, as the list reader cuts them."""
    return [
        page_of(source, find_hits(parse_html(source.body, "")).hits)
        for source in sources
        if source.labels["entries"]
    ]


def page_of(source: LabelledPage, hits: list[Hit]) -> Page:
    titled = [(plain(entry["title"]), entry) for entry in source.labels["entries"]]
    company = company_of([tokenize(readable(hit.text)) for hit in hits])
    entries, examples = [], []
    for hit in hits:
        text = plain(hit.text)
        held = [(title, entry) for title, entry in titled if title in text]
        entry = max((entry for _, entry in held), key=lambda e: _printed(e, text), default=None)
        entries.append(entry)
        # A hit that runs on into the next entry would teach that a title is none.
        is_single = entry and all(
            title in plain(entry["title"]) or len(title) < 25 for title, _ in held
        )
        if entry and is_single and (example := aligned(hit, entry)):
            examples.append(Example(example.pieces, company=company))
    return Page(source, hits, entries, examples)


def _printed(entry: Labels, text: str) -> int:
    """How much more of the entry is in `text` than is not."""
    values = [entry.get(key) for key in ("title", "container", "year", "volume", "pages")]
    parts = map(plain, (*values, *entry["authors"]))
    return sum(len(part) if part in text else -len(part) for part in parts)


def variations(pages: Sequence[Page], grammar: Grammar, seed: int) -> Iterator[Example]:
    """A long list counts for less than its length, since its entries teach much the same."""
    random = Random(seed)
    values: Values = defaultdict(list)
    for page in pages:
        for piece in (piece for example in page.examples for piece in example.pieces):
            if piece.label in _NEW_VALUES and not piece.rivals and LINE_BREAK not in piece.text:
                values[piece.label, page.language, _is_unspaced(piece)].append(piece.text)
    weights = [len(page.examples) ** 0.6 for page in pages]
    while True:
        for page in random.choices(pages, weights, k=1000):
            example = random.choice(page.examples)
            context = Context(random, "de" if page.language == "de" else "en")
            pieces = _with_other_values(example.pieces, values, page.language, grammar, context)
            company = example.company if random.random() > _ALONE_SHARE else None
            yield Example(_with_other_markup(pieces, grammar, context), company=company)


def _is_unspaced(piece: Piece) -> bool:
    return max(piece.text) >= "\u3040"


def _with_other_values(
    pieces: list[Piece], values: Values, language: str, grammar: Grammar, context: Context
) -> list[Piece]:
    """From other entries in the same language and script, or from the grammar."""
    random = context.random
    for label, (rule, chance) in _NEW_VALUES.items():
        places = [n for n, piece in enumerate(pieces) if piece.label is label]
        if len(places) == 1 and random.random() < chance:
            old = pieces[places[0]]
            known = values[label, language, _is_unspaced(old)]
            if known and (_is_unspaced(old) or random.random() < 0.5):
                text = random.choice(known)
            else:
                text = grammar.text(rule, context)
            pieces = [*pieces[: places[0]], old._replace(text=text), *pieces[places[0] + 1 :]]
    return pieces


def _with_other_markup(pieces: list[Piece], grammar: Grammar, context: Context) -> list[Piece]:
    """And with what a careless cut leaves before and behind an entry."""
    random = context.random
    chance = random.random()
    if chance < 0.3:
        kept = ("italic", "bold", "link") if chance < 0.2 else ()
        pieces = [p._replace(emphasis=tuple(k for k in p.emphasis if k in kept)) for p in pieces]
    if chance < 0.1:
        pieces = with_markup_habits(pieces, random)
    if random.random() < 0.07 and pieces[0].label is not Label.OTHER:
        opening = grammar.expand("opening", context)
        pieces = [*opening, *pieces] if all(p.label is Label.OTHER for p in opening) else pieces
    if random.random() < 0.07:
        pieces = [*pieces, Piece(LINE_BREAK), *grammar.expand("afterword", context)]
    return pieces
