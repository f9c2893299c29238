"""The endless stream of training examples: real, varied, and generated."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from citation_styles.parser.labels import Label
from training.citations.examples import LINE_BREAK, Example, Piece
from training.citations.expansion import Context, Grammar
from training.citations.markup import with_markup_habits

# By their weights. "sv" stands for Scandinavia, and "fi" for Finnish, Hungarian and Turkish.
_LANGUAGES = {"en": 106, "de": 56, "fr": 6, "es": 4, "it": 4, "pt": 3, "nl": 2, "pl": 3, "cs": 1}
_LANGUAGES |= {"sv": 2, "fi": 2, "ru": 3, "ja": 4, "zh": 2, "ko": 2}
# The shares of examples that lose their emphasis.
_WITHOUT_HINTS, _PAGE_WITHOUT_HINTS = 0.55, 0.2
# The rule that gives a new value for a field.
_FILLERS = {
    Label.AUTHORS: "author_names",
    Label.TITLE: "title_text",
    Label.JOURNAL: "journal_name",
    Label.BOOKTITLE: "volume_title",
    Label.PUBLISHER: "publisher_name",
    Label.PLACE: "place_name",
}
_LAYOUT_FILLERS = _FILLERS | {
    Label.DATE: "year",
    Label.VOLUME: "volume_number",
    Label.ISSUE: "issue_number",
    Label.PAGES: "page_numbers",
    Label.GENRE: "thesis_kind",
}
_PLACEHOLDER = re.compile("qq[a-z]+", re.IGNORECASE)
_CONTAINERS = (Label.JOURNAL, Label.BOOKTITLE)
_LINE_STARTS = (Label.TITLE, *_CONTAINERS)


class Mixture:
    def __init__(
        self, references: Sequence[Example], layouts: Sequence[Example], grammar: Grammar, seed: int
    ) -> None:
        self._references = references
        self._layouts = layouts
        self.grammar = grammar
        self._random = Random(seed)

    def __iter__(self) -> Iterator[Example]:
        makers: dict[Callable[[Context], Example], int] = {
            self._real: 24,
            self._varied: 12,
            self._styled: 6,
            partial(self._generated, "bibliography_entry", _WITHOUT_HINTS): 24,
            self._page_entry: 32,
            partial(self._generated, "no_reference", _WITHOUT_HINTS): 4,
        }
        while True:
            chosen = self._random.choices(list(makers), list(makers.values()), k=100)
            languages = self._random.choices(list(_LANGUAGES), list(_LANGUAGES.values()), k=100)
            for maker, language in zip(chosen, languages, strict=True):
                yield maker(Context(self._random, language))

    def _real(self, _: Context) -> Example:
        return self._random.choice(self._references)

    def _varied(self, context: Context) -> Example:
        """A real reference with some fields exchanged, set as on a web page."""
        example = self._random.choice(self._references)
        pieces = []
        for piece in example.pieces:
            if piece.label in _FILLERS and self._random.random() < 0.5:
                piece = piece._replace(text=self.grammar.text(_FILLERS[piece.label], context))
            pieces.append(piece)
        pieces = self._typeset(pieces) + self.grammar.expand("maybe_trailer", context)
        return Example(_tidied(pieces), example.noisy)

    def _typeset(self, pieces: list[Piece]) -> list[Piece]:
        random = self._random
        kinds = dict.fromkeys(
            _CONTAINERS, random.choice(("", "", "italic", "italic", "bold", "link"))
        )
        kinds[Label.TITLE] = random.choice(("", "", "", "italic", "bold", "link", "link"))
        line_breaks = random.random() < 0.2
        result: list[Piece] = []
        for piece in pieces:
            if line_breaks and piece.label in _LINE_STARTS and result:
                result[-1] = result[-1]._replace(text=result[-1].text.replace(" ", LINE_BREAK, 1))
            kind = kinds.get(piece.label)
            result.append(piece._replace(emphasis=(kind,)) if kind else piece)
        return result

    def _styled(self, context: Context) -> Example:
        pieces = []
        for piece in self._random.choice(self._layouts).pieces:
            if piece.label in _LAYOUT_FILLERS:
                text = self.grammar.text(_LAYOUT_FILLERS[piece.label], context)
                piece = piece._replace(text=text)
            elif piece.label == Label.EDITORS:
                names = self.grammar.text("few_people", context)
                piece = piece._replace(text=names.join(_PLACEHOLDER.split(piece.text)))
            pieces.append(piece)
        return Example(_tidied(self._with_fewer_hints(pieces, _WITHOUT_HINTS)))

    def _generated(self, rule: str, without_hints: float, context: Context) -> Example:
        pieces = self.grammar.expand(rule, context)
        return Example(_tidied(self._with_fewer_hints(pieces, without_hints)))

    def _page_entry(self, context: Context) -> Example:
        example = self._generated("page_entry", _PAGE_WITHOUT_HINTS, context)
        return Example(with_markup_habits(example.pieces, self._random))

    def _with_fewer_hints(self, pieces: list[Piece], chance: float) -> list[Piece]:
        """Hints must help, and must not be needed."""
        if self._random.random() < chance:
            pieces = [Piece(piece.text, piece.label) for piece in pieces]
            if self._random.random() < 0.3:
                pieces = [Piece(p.text.replace(LINE_BREAK, " "), p.label) for p in pieces]
        return pieces


def _tidied(pieces: list[Piece]) -> list[Piece]:
    """Without the doubled full stops that joining pieces leaves."""
    result: list[Piece] = []
    for piece in pieces:
        if result and piece.text[:1] == "." and result[-1].text[-1] in ".?!":
            piece = piece._replace(text=piece.text[1:])
        if piece.text:
            result.append(piece)
    return result
