"""Any number of invented works, and the noisy records in which web pages would show them.

The same seed gives the same records, and a shorter run is the beginning of a longer one. Words,
names and venues follow Zipf's law, so that indexes meet both very common and very rare terms.
"""

import random
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate, islice, product
from itertools import count as numbers
from pathlib import Path

from citation_styles.record import Name, Record

_WORDS = {
    name: text.split()
    for name, text in tomllib.loads(
        Path(__file__).with_name("synthetic_words.toml").read_text("utf-8")
    ).items()
}
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_WORKS_PER_TEAM = 40


def works(count: int, seed: int = 0) -> Iterator[Record]:
    """Distinct works with complete metadata, an abstract and keywords.

    About one in eight is easily mistaken for another: its preprint, sequel, erratum or sibling,
    or one of many editorials.
    """
    return islice(_all_works(seed), count)


def sightings(count: int, seed: int = 0) -> Iterator[tuple[int, Record]]:
    """Noisy records, about 2.3 per work, each with the position of its work in `works`."""
    rng = random.Random(f"sightings {seed}")
    every = (
        (number, sighting_of(work, rng))
        for number, work in enumerate(_all_works(seed))
        for _ in range(rng.choice((1, 1, 1, 2, 2, 2, 3, 3, 3, 5)))
    )
    return islice(every, count)


class _Zipf:
    def __init__(self, items: list[str], flatness: int) -> None:
        self._items = items
        self._weights = list(accumulate(1 / (rank + flatness) for rank in range(len(items))))

    def draw(self, rng: random.Random, count: int = 1) -> list[str]:
        return rng.choices(self._items, cum_weights=self._weights, k=count)


def _coined(endings: str, count: int) -> list[str]:
    stems = ["".join(parts) for n in (1, 2) for parts in product(_WORDS["syllables"], repeat=n)]
    coined = [stem + ending for stem in stems for ending in _WORDS[endings]]
    return random.Random(endings).sample(coined, count)


@cache
def _vocabulary(language: str) -> _Zipf:
    return _Zipf(_WORDS[language] + _coined("word_endings", 20_000), flatness=8)


@cache
def _families() -> _Zipf:
    return _Zipf([name.capitalize() for name in _coined("name_endings", 20_000)], flatness=30)


@cache
def _fields_of_study() -> _Zipf:
    rng = random.Random("venues")
    names = [" ".join(_vocabulary("english").draw(rng, 2)).title() for _ in range(3000)]
    return _Zipf(names, flatness=10)


def _phrase(rng: random.Random, language: str, length: int) -> str:
    first, *others = _vocabulary(language).draw(rng, length)
    links = _WORDS[f"{language}_links"]
    linked = (f"{rng.choice(links)} {word}" if rng.random() < 0.3 else word for word in others)
    return " ".join((first.capitalize(), *linked))


def _all_works(seed: int) -> Iterator[Record]:
    rng = random.Random(f"works {seed}")
    team: list[Name] = []
    previous: Record | None = None
    for number in numbers():
        if number % _WORKS_PER_TEAM == 0:
            families = _families().draw(rng, 12)
            team = [Name(family, rng.choice(_WORDS["given_names"])) for family in families]
        work = _new_work(rng, team)
        if previous and rng.random() < 0.14:
            work, previous = _look_alike(rng, previous, work), None
        else:
            previous = work
        doi = f"10.5555/w{seed}.{number}" if work.pages and rng.random() < 0.6 else ""
        yield replace(work, id=f"w{number}", doi=doi)


def _new_work(rng: random.Random, team: list[Name]) -> Record:
    language = "german" if rng.random() < 0.2 else "english"
    title = _phrase(rng, language, rng.randint(3, 8))
    if rng.random() < 0.3:
        title += f": {_phrase(rng, language, rng.randint(2, 5))}"
    year, first_page = rng.randint(1990, 2025), rng.randint(1, 900)
    [subject] = _fields_of_study().draw(rng)
    work = Record(
        type="paper-conference",
        title=title,
        authors=rng.sample(team, rng.choice((1, 1, 2, 2, 3, 3, 4, 6))),
        year=year,
        container=f"Proceedings of the International Conference on {subject}",
        pages=f"{first_page}-{first_page + rng.randint(4, 30)}",
        abstract=" ".join(f"{_phrase(rng, language, 12)}." for _ in range(rng.randint(4, 8))),
        keywords=[" ".join(_vocabulary(language).draw(rng, rng.randint(1, 2))) for _ in range(4)],
        language="de" if language == "german" else "en",
        confidence=1.0,
    )
    if rng.random() < 0.6:
        work.type, work.container = "article-journal", f"Journal of {subject}"
        work.volume, work.issue = str(year - 1989 + len(subject)), str(rng.randint(1, 6))
    return work


def _look_alike(rng: random.Random, original: Record, fresh: Record) -> Record:
    """Another work, by the authors of the original."""
    work = replace(fresh, authors=original.authors)
    match rng.choice(("preprint", "sequel", "erratum", "sibling", "editorial")):
        case "preprint":
            unplaced = replace(original, volume="", issue="", pages="")
            return replace(unplaced, type="article", container="arXiv preprint")
        case "sequel":
            work.title = f"{original.title}, part II"
        case "erratum":
            work.title = f"Erratum: {original.title}"
        case "sibling":
            [last_word] = _vocabulary("english").draw(rng)
            work.title = f"{original.title.rpartition(' ')[0]} {last_word}"
            work.year = original.year
        case "editorial":
            work.title = "Editorial"
    return work


def sighting_of(work: Record, rng: random.Random) -> Record:
    """The work as a publication list might give it, and as a parser might read that."""
    seen = replace(work, id="", title=_noisy_title(work.title, rng))
    seen.confidence = round(rng.uniform(0.6, 1.0), 2)
    _vary_authors(seen, rng)
    if rng.random() < 0.3:
        words = seen.container.replace("Journal", "J.").split()
        kept = (word for word in words if not word.islower())
        seen.container = " ".join(word if len(word) < 6 else f"{word[:4]}." for word in kept)
    if rng.random() < 0.1:
        seen.year = None
    if rng.random() < 0.3:
        seen.volume = seen.issue = seen.pages = ""
        if seen.year and rng.random() < 0.2:
            seen.year, seen.status = seen.year - 1, "to appear"
    if rng.random() < 0.7:
        seen.doi = ""
    if rng.random() < 0.5:
        seen.abstract, seen.keywords = "", []
    parts = ", ".join(map(str, seen.authors)), seen.title, seen.container, seen.pages, seen.year
    seen.raw = ". ".join(str(part) for part in parts if part)
    return seen


def _noisy_title(title: str, rng: random.Random) -> str:
    chance = rng.random()
    if chance < 0.1:
        slip = rng.randrange(len(title))
        return title[:slip] + title[slip + 1 :]
    if chance < 0.15 and len(title) > 50:
        return f"{title[:45]}…"
    if chance < 0.25 and not title.startswith("Erratum"):
        return title.partition(":")[0]
    return rng.choice((title, title, title.title(), title.translate(_UMLAUTS)))


def _vary_authors(seen: Record, rng: random.Random) -> None:
    chance = rng.random()
    if chance < 0.1:
        seen.authors, seen.inferred = [rng.choice(seen.authors)], ["authors"]
    elif chance < 0.2:
        seen.authors = seen.authors[:1]
    elif chance < 0.25:
        seen.authors = rng.sample(seen.authors, len(seen.authors))
    if rng.random() < 0.5:
        seen.authors = [Name(name.family, f"{name.given[0]}.") for name in seen.authors]
    if rng.random() < 0.15:
        seen.authors = [Name(name.family.translate(_UMLAUTS), name.given) for name in seen.authors]
