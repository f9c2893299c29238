"""The word lists in `data/`."""

import tomllib
from functools import cache
from importlib.resources import files

from citation_styles.text.folding import fold


@cache
def meanings(name: str) -> dict[str, str]:
    """Folded spelling -> the key under which it is listed."""
    lists = tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))
    return {fold(word): key for key, words in lists.items() for word in words}
