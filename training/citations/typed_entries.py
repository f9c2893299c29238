"""Invented lists that teach the type model habits and venues which the labelled pages lack."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from citation_styles import Span
from citation_styles.parser.venues import venue_names
from extractor.pages import Hit

_FILE = Path(__file__).with_suffix(".toml")
_VENUES = ("journals", "conferences", "books", "reports")
_GENERAL_HEADINGS = ("Publikationen", "Veröffentlichungen (Auswahl)", "Publications", "2019")
_LISTS_PER_HABIT, _ENTRIES, _MIXED_SHARE = 4, 3, 0.5


def typed_lists(seed: int) -> Iterator[list[tuple[Hit, str]]]:
    """Each hit with the label of its type. Some lists are of one type, the others mixed."""
    random, kinds = Random(seed), tomllib.loads(_FILE.read_text("utf-8"))
    values = kinds.pop("values") | {kind: venue_names(kind) for kind in _VENUES}
    habits = [(habit, label) for label, kind in kinds.items() for habit in kind["habits"]]
    for habit, label in habits * _LISTS_PER_HABIT:
        if random.random() < _MIXED_SHARE:
            heading, others = random.choice(_GENERAL_HEADINGS), habits
        else:
            heading = random.choice(kinds[label]["headings"])
            others = [other for other in habits if other[1] == label]
        chosen = [(habit, label), *random.choices(others, k=_ENTRIES - 1)]
        yield [(_hit(_filled(text, values, random), heading), name) for text, name in chosen]


def bare_titles() -> Iterator[list[Hit]]:
    """Links that print nothing but a title, of which the labelled pages have few."""
    values = tomllib.loads(_FILE.read_text("utf-8"))["values"]
    for title in (*values["titel"], *values["title"], *values["buch"], *values["book"]):
        yield [Hit(text=title, spans=[Span(0, len(title), "link")])]


def _filled(habit: str, values: Mapping[str, Sequence[str]], random: Random) -> str:
    year, page = random.randint(1990, 2025), random.randint(1, 600)
    numbers = {"year": year, "yy": str(year)[2:], "n": random.randint(10, 60)}
    words = {name: random.choice(choices) for name, choices in values.items()}
    return habit.format(**numbers, **words, pages=f"{page}–{page + random.randint(2, 30)}")


def _hit(text: str, heading: str) -> Hit:
    spans = [
        Span(found.start() - 2 * count, found.end() - 2 * count - 2, "italic")
        for count, found in enumerate(re.finditer(r"\*[^*]+\*", text))
    ]
    return Hit(text=text.replace("*", ""), spans=spans, headings=[heading])
