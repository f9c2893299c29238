"""Invented phrases and records."""

import re
import tomllib
from html import escape, unescape
from pathlib import Path
from random import Random
from typing import Any

from training.lists.corpus import Work


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


PHRASES = read_toml("phrases")

_SLOT = re.compile(r"\{(\w+)\}")
# The first letter of a script, how many there are, and the lengths of words.
_SCRIPTS = {"ko": (0xAC00, 11000, 2, 5), "ja": (0x4E00, 9000, 2, 4), "ru": (0x430, 32, 3, 11)}


class Phraser:
    """Fills in the slots of phrases. `works` lend their words."""

    def __init__(self, random: Random, works: list[Work]) -> None:
        self.random = random
        self.works = works
        self.script = random.choice([*[""] * 30, *_SCRIPTS])
        # German nouns look like names, and few labelled pages teach the difference.
        self._is_german = random.random() < 0.18

    def work(self) -> Work:
        """A record that was never seen before, so that none is learnt by heart."""
        random = self.random
        known, other, third = random.sample(self.works, 3)
        words, more = known.title.split(), other.title.split()
        title = random.choice(
            [
                *[known.title] * 6,
                *[" ".join(words[: random.randint(2, 7)] + more[-random.randint(1, 6) :])] * 8,
                " ".join(words[: random.randint(3, 5)]),
                self.draw("odd_title"),
            ]
        )
        if self._is_german and random.random() < 0.7:
            title = unescape(self.draw("german_title"))
        authors = random.choice([other.authors, known.authors[:1] + third.authors[:2]])
        work = Work(title, authors, self.draw("year"), third.container)
        if not self.script:
            return work
        names = tuple(self._foreign(1).title() for _ in authors[:5])
        title = self._foreign(random.randint(4, 9)).capitalize()
        return work._replace(title=title, authors=names, container=self._foreign(2).capitalize())

    def _foreign(self, count: int) -> str:
        first, letters, shortest, longest = _SCRIPTS[self.script]
        lengths = (self.random.randint(shortest, longest) for _ in range(count))
        words = (
            "".join(chr(first + self.random.randrange(letters)) for _ in range(n)) for n in lengths
        )
        return ("" if self.script == "ja" else " ").join(words)

    def fill(self, phrase: str, /, **fixed: str) -> str:
        return _SLOT.sub(lambda slot: fixed.get(slot[1]) or self.draw(slot[1], **fixed), phrase)

    def draw(self, name: str, /, **fixed: str) -> str:
        random = self.random
        if name in PHRASES:
            return self.fill(random.choice(PHRASES[name]), **fixed)
        work = random.choice(self.works)
        if name in ("n", "day", "count", "year"):
            low, high = {"n": (1, 9), "year": (1985, 2026)}.get(name, (1, 28))
            return str(random.randint(low, high))
        if name == "pages":
            first = random.randint(1, 900)
            return f"{first}{random.choice('–-')}{first + random.randint(2, 30)}"
        if name == "topic" and self._is_german:
            return self.draw("german_phrase")
        if name == "topic":
            # Only part of a title, which must not be mistaken for the work.
            return escape(" ".join(work.title.split()[1:][-8:]) or self.draw("subject"))
        phrases = {"person": "{given} {family}", "people": "{person} and {person}"}
        if name in phrases:
            return self.fill(phrases[name])
        return escape(random.choice(work.authors) if name == "family" else work.container)
