"""The word lists of link_words.toml."""

import tomllib
from collections.abc import Iterable, Iterator
from importlib.resources import files


class Words:
    """A set of words, some of which are given by their beginning or their end."""

    def __init__(self, listing: str) -> None:
        words = listing.split()
        self._whole = frozenset(word for word in words if "*" not in word)
        self._beginnings = tuple(word[:-1] for word in words if word.endswith("*"))
        self._endings = tuple(word[1:] for word in words if word.startswith("*"))

    def __contains__(self, word: str) -> bool:
        return (
            word in self._whole or word.startswith(self._beginnings) or word.endswith(self._endings)
        )

    def __iter__(self) -> Iterator[str]:
        """The words that are given in full."""
        return iter(self._whole)

    def any_of(self, words: Iterable[str]) -> bool:
        return any(map(self.__contains__, words))


_TABLES = tomllib.loads(files(__package__).joinpath("link_words.toml").read_text("utf-8"))
WORDS, PARAMETERS, EXTENSIONS, SCRIPTS = (
    {name: Words(listing) for name, listing in _TABLES[table].items()}
    for table in ("words", "parameters", "extensions", "scripts")
)
