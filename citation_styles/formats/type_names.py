"""The word lists in `data/`: publication types and column headings."""

import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from citation_styles.text.folding import fold

GENERIC_TYPE = "document"


@dataclass(frozen=True, slots=True)
class TypeNames:
    """What the formats call one CSL type."""

    bibtex: str
    ris: str
    endnote: str
    endnote_number: int
    eu_repo: str


@cache
def word_list(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def meanings(name: str) -> dict[str, str]:
    """A list of `meaning = [spellings]`, turned round: folded spelling -> meaning."""
    return {fold(word): meaning for meaning, words in word_list(name).items() for word in words}


@lru_cache(maxsize=256)
def type_names(csl_type: str) -> TypeNames:
    known = word_list("types_written")
    return TypeNames(**known.get(csl_type, known[GENERIC_TYPE]))


def csl_type(label: str) -> str:
    """The CSL type for any program's name of a type; empty if the name is unknown."""
    return _types_by_label().get(_squeezed(label), "")


def genre_of(label: str) -> str:
    """What a type's name says beyond the CSL type, such as a thesis's degree; or nothing."""
    return meanings("genres").get(fold(label), "")


def is_csl_type(label: str) -> bool:
    return label in word_list("types_read")


@cache
def _types_by_label() -> dict[str, str]:
    own_names = {_squeezed(name): name for name in word_list("types_read")}
    return own_names | {_squeezed(label): name for label, name in meanings("types_read").items()}


def _squeezed(label: str) -> str:
    return fold(label).replace(" ", "")
