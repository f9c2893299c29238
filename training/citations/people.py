"""Lists of names, written in the many ways that references write them."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from citation_styles.record import Name


class _Habit(NamedTuple):
    """Patterns for the first name and for the others, and how common they are."""

    first: str
    others: str
    separators: tuple[str, ...]
    weight: float


_ENGLISH = (
    _Habit("{given} {family}", "{given} {family}", (", ",), 10),
    _Habit("{initials} {family}", "{initials} {family}", (", ", ", ", ", ", "; "), 8),
    _Habit("{family}, {initials}", "{family}, {initials}", (", ", ", ", "; "), 8),
    _Habit("{family}, {initials}", "{initials} {family}", (", ",), 2),
    _Habit("{family}, {given}", "{given} {family}", (", ",), 3),
    _Habit("{family}, {given}", "{family}, {given}", ("; ", "; ", ", ", " and "), 3),
    _Habit("{family} {bare}", "{family} {bare}", (", ",), 4),
    _Habit("{family} {initials}", "{family} {initials}", (", ",), 2),
    _Habit("{family}, {bare}", "{family}, {bare}", (", ", "; "), 1),
    _Habit("{bare} {family}", "{bare} {family}", (", ",), 1),
    _Habit("{family}", "{family}", (", ", "/", "; "), 0.7),
    _Habit("{family} {given}", "{family} {given}", (", ", "; "), 0.7),
    _Habit("{given} {family}", "{given} {family}", ("; ", " · ", " ", " - "), 0.7),
)
_GERMAN = (
    _Habit("{family}, {given}", "{family}, {given}", ("/", " / ", "; ", "; ", "/ "), 10),
    _Habit("{family}, {given}", "{given} {family}", ("/", ", ", " / "), 3),
    _Habit("{family}, {initials}", "{family}, {initials}", ("/", "; ", ", ", " / "), 8),
    _Habit("{given} {family}", "{given} {family}", ("/", ", ", " / ", ", "), 6),
    _Habit("{initials} {family}", "{initials} {family}", ("/", ", "), 3),
    _Habit("{family}, {initials}", "{initials} {family}", ("/", ", "), 1),
    _Habit("{family}", "{family}", ("/", " / "), 0.7),
    _Habit("{family} {given}", "{family} {given}", ("/", ", "), 0.5),
)
_NATURAL = (_ENGLISH[0]._replace(weight=20), _ENGLISH[1])
_LAST_SEPARATORS = {
    "en": (" and ", " and ", ", and ", ", and ", " & ", ", & "),
    "de": (" und ", " und ", " & ", " u. ", ", und "),
    **dict.fromkeys(("it", "pt"), (" e ", " & ")),
    "fr": (" et ", " & "),
    "es": (" y ", " & "),
    "nl": (" en ", " & "),
    "sv": (" och ", " og ", " & "),
    "fi": (" ja ", " és ", " ve ", " & "),
}
_ET_AL = {"de": (" u.a.", " u. a.", " et al."), "ru": (" и др.",)}
_ET_ALII = (" et al.", ", et al.", " et al", " and others")
_MARKS = ("*", "*", "†", "**", "#", "1", "‡", "+")


def write_names(
    random: Random, language: str, count: int, person: Callable[[], Name], *, natural: bool
) -> str:
    """`natural` asks for given names first, as in running text."""
    habits = _NATURAL if natural else _GERMAN if language == "de" else _ENGLISH
    [(first, others, separators, _)] = random.choices(habits, [habit.weight for habit in habits])
    dots = random.choice((". ", ". ", "."))
    capitals, marks = random.random() < 0.06, random.random() < 0.05
    names = [
        _write(others if index else first, person(), dots, capitals)
        + (random.choice(_MARKS) if marks and random.random() < 0.4 else "")
        for index in range(count)
    ]
    separator = random.choice(separators)
    if random.random() < 0.06:
        return separator.join(names) + random.choice(_ET_AL.get(language, _ET_ALII))
    if count > 1 and random.random() < (0.7 if separator == ", " else 0.08):
        last = random.choice(_LAST_SEPARATORS.get(language, (", ",)))
        return separator.join(names[:-1]) + last + names[-1]
    return separator.join(names)


def _write(pattern: str, name: Name, dots: str, capitals: bool) -> str:
    letters = [[part[0] for part in word.split("-") if part] for word in name.given.split()]
    return pattern.format(
        family=name.family.upper() if capitals else name.family,
        given=name.given,
        initials=dots.join(".-".join(word) for word in letters) + ".",
        bare="".join("".join(word) for word in letters),
    )
