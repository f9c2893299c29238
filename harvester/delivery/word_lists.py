"""The word lists in `data/`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from citation_styles import Record
from citation_styles.text.folding import fold


@cache
def word_list(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def meanings(name: str) -> dict[str, str]:
    """Folded spelling -> the key under which it is listed."""
    return {fold(word): key for key, words in word_list(name).items() for word in (key, *words)}


def language_code(record: Record) -> str:
    """The ISO 639-3 code; empty if the language is not known."""
    return meanings("languages").get(fold(record.language).partition(" ")[0], "")


def two_letter_code(code: str) -> str:
    return str(word_list("languages")[code][0]) if code else ""
