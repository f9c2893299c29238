"""Notes that say in words who works where: "A. Quill is with …", or a short biography."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extractor.papers.cue_phrases import Terms, squeezed, terms
from extractor.papers.emails import remove_addresses
from extractor.papers.header.addresses import address_in, bare_address, names_institution
from extractor.papers.header.notes import Note
from extractor.papers.header.people import is_east_asian
from extractor.papers.paper import Author

_NEXT_NAME = re.compile(
    r"(?:[.;,]|(?= (?:Prof|Dr)\b)) (?:and )?\(?(?:(?:Prof|Dr|PD)\b\.?[ -]?)*"
    r"(?:[^\W\d_a-z](?:\w?\.[ -]?|[\w-]*(?: |$))){0,3}$"
)
_GIVEN_NAMES = re.compile(r"(?:[^\W\d_a-z]\.[ -]?|[^\W\d_a-z][\w-]+ ){1,3}$")
_INITIALS = re.compile(r"(?<![\w.])(?:[A-Z]\.[ -]?){1,3}[A-Z]\.(?=,? (?:is|are|and|[A-Z]\.))")
_SENTENCE_BREAK = re.compile(r"(?<=[\w)]{4}\.)(?<!Dept\.)(?<!Univ\.)(?<!Prof\.) (?=[A-Z])")
_ORDINALS = ("first_author", "second_author", "third_author")
_NAME_REACH = 250
_VERB_REACH = 120


class _Mention(NamedTuple):
    start: int
    end: int
    author: int


class Mentions:
    """Authors are given by their position in the byline."""

    def __init__(self, authors: list[Author]) -> None:
        self._authors = authors
        self._any_name = Terms([_key(author) for author in authors])
        self._found: dict[str, list[_Mention]] = {}

    def open(self, text: str) -> bool:
        """Whether the text starts with an author's name."""
        return self._any_name.start(text) or any(
            _GIVEN_NAMES.fullmatch(text[: mention.start]) and text[mention.end :].startswith(",")
            for mention in self._in(text)[:1]
        )

    def address_of(self, author: int, notes: list[Note]) -> list[str]:
        """The address that follows the author's name most closely, up to the next name."""
        found = [
            statement
            for note in notes
            for mention in self._in(note.text)
            if mention.author == author and (statement := self._statement(note.text, mention))
        ]
        return [min(found, key=lambda pair: pair[0])[1]] if found else []

    def _statement(self, text: str, mention: _Mention) -> tuple[int, str] | None:
        """The address after the mention, and its distance."""
        after = remove_addresses(text)[mention.end :]
        places = terms("institution").found_in(after[:_NAME_REACH])[:1]
        reach = min([_VERB_REACH, *(place.start() for place in places)])
        verbs = terms("works_at").found_in(after[:reach])[:1]
        if not (first := next(iter(verbs or places), None)):
            is_own_note = len(self._in(text)) == 1 and text[: mention.start].istitle()
            if not (is_own_note and after.startswith(", ")):
                return None
            address = address_in(text[mention.end + 2 :], trusted=True)
            return (_NAME_REACH, address) if address else None
        if terms("thanks").occur_in(after[: first.start()]):
            return None
        start = mention.end + first.start()
        ends = [m.start for m in self._in(text) if m.start > start and not _is_eponym(text, m)]
        own = text[mention.end : ends[0] if ends else None]
        own = _NEXT_NAME.sub("", own) if ends else own
        if verbs:
            place = re.sub(r"^\s*(?:the )?", "", own[first.end() :])
            address = address_in(place, trusted=True) or bare_address(place)
        else:
            address = address_in(_present_post(own[own.find(")", 0, first.start()) + 1 :]))
        # The name may be in the paper's own citation.
        is_place = address and not terms("masthead").occur_in(address)
        return (first.start(), address) if is_place else None

    def _in(self, text: str) -> list[_Mention]:
        if text not in self._found:
            blanked = remove_addresses(text)
            self._found[text] = sorted([*self._by_name(blanked), *self._unnamed(blanked)])
        return self._found[text]

    def _by_name(self, text: str) -> Iterator[_Mention]:
        for found in self._any_name.found_in(text):
            family = squeezed(found[0])
            bearers = [i for i, a in enumerate(self._authors) if squeezed(_key(a)) == family]
            before = _GIVEN_NAMES.search(text[max(found.start() - 40, 0) : found.start()])
            fits = [_fit(self._authors[i].given, before[0] if before else "") for i in bearers]
            for index, fit in zip(bearers, fits, strict=True):
                if fit == max(fits):
                    yield _Mention(found.start(), found.end(), index)

    def _unnamed(self, text: str) -> Iterator[_Mention]:
        """As "the authors", "the second author" or "A.Q.", in a sentence on where they work."""
        if not terms("works_at").occur_in(text):
            return
        everyone = range(len(self._authors))
        for found in terms("all_authors").found_in(text):
            if terms("works_at").start(text[found.end() :]):
                yield from (_Mention(found.start(), found.end(), index) for index in everyone)
        for index, ordinal in zip(everyone, _ORDINALS, strict=False):
            yield from (_Mention(m.start(), m.end(), index) for m in terms(ordinal).found_in(text))
        for found in _INITIALS.finditer(text):
            for index, author in enumerate(self._authors):
                if initials_of(author) == squeezed(found[0]):
                    yield _Mention(found.start(), found.end(), index)


def initials_of(author: Author) -> str:
    words = re.split(r"[\s.-]+", f"{author.given} {author.family}")
    return squeezed("".join(word[:1] for word in words))


def _key(author: Author) -> str:
    return author.family + author.given if is_east_asian(author.family) else author.family


def _fit(given: str, printed: str) -> int:
    """How well the words before a family name that several share fit these given names."""
    own, words = re.findall(r"\w+", given), re.findall(r"\w+", printed)
    return sum(2 * (name in words) + (name[0] in words) for name in own)


def _is_eponym(text: str, mention: _Mention) -> bool:
    """As in "Quill Laboratories"."""
    return text[mention.end : mention.end + 1] == " " and terms("named_after").start(
        text[mention.end :]
    )


def _present_post(text: str) -> str:
    """A biography names the places of study too, and often first."""
    sentences = _SENTENCE_BREAK.split(text)
    placed = [index for index, sentence in enumerate(sentences) if names_institution(sentence)]
    if placed and terms("past_station").occur_in(sentences[placed[0]]):
        for index in placed:
            if terms("present_post").occur_in(sentences[index]):
                return " ".join(sentences[index:])
    return text
