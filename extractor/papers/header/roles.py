"""What a line of a header is, judged by its wording alone: a small logistic regression.

The layout rules weigh this against type and position. `training/papers.py` makes the weights.
"""

import gzip
import json
import math
import re
from functools import cache, lru_cache
from importlib import resources
from itertools import pairwise
from typing import NamedTuple

from citation_styles.text.dates import is_year
from citation_styles.text.folding import fold

WEIGHTS = resources.files("extractor.papers") / "data" / "roles.json.gz"

_TOKEN = re.compile(r"[^\W\d_]+\.?|\d+|[^\w\s]")
_MAX_TOKENS = 40
_AFFIX = 4


class Roles(NamedTuple):
    """Probabilities that add up to 1. A `note` is a date, masthead, copyright line or the like."""

    title: float
    author: float
    affiliation: float
    prose: float
    note: float


@lru_cache(maxsize=4096)
def roles_of(text: str) -> Roles:
    weights = _weights()
    rows = [weights[name] for name in features(text) if name in weights]
    scores = [sum(column) for column in zip(*rows, strict=True)]
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    return Roles(*(value / sum(odds) for value in odds))


def features(text: str) -> set[str]:
    tokens = _TOKEN.findall(text)[:_MAX_TOKENS]
    is_upper = text.isupper()
    shapes = ["^", *(_shape(token, is_upper) for token in tokens), "$"]
    words = fold(" ".join(tokens)).split()
    found = {"bias", f"upper={is_upper}", f"length={min(len(words), 6 + len(words) // 4)}"}
    found.update(f"shapes={one} {other}" for one, other in pairwise(shapes))
    if len(tokens) < 6:
        found.add(f"pattern={''.join(shapes)}")
    for word in words:
        if word.isalpha() and len(word) > 1:
            found.add(f"word={word}")
            if len(word) > _AFFIX:
                found.update((f"start={word[: _AFFIX + 1]}", f"end={word[-_AFFIX:]}"))
                found.add(f"end={word[-2:]}")
    return found


def _shape(token: str, line_is_upper: bool) -> str:
    if token.isdecimal():
        return "Y" if is_year(token) else "9" if len(token) < 3 else "N"
    if not token[0].isalpha():
        return token if token in ",;:()@/&-." else "#"
    letters, dot = token.rstrip("."), "." * token.endswith(".")
    if not letters[0].isupper():
        return "a" + dot
    if len(letters) == 1:
        return "I" + dot
    return ("U" if letters.isupper() and not line_is_upper else "C") + dot


@cache
def _weights() -> dict[str, list[float]]:
    weights: dict[str, list[float]] = json.loads(gzip.decompress(WEIGHTS.read_bytes()))
    return weights
