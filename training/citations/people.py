"""Lists of names, written in the many ways that references write them."""

from collections.abc import Callable
from random import Random

from citation_styles.record import Name

# Pattern for the first name, pattern for the others, separators, weight.
_ENGLISH = (
    ("{given} {family}", "{given} {family}", (", ",), 10),
    ("{initials} {family}", "{initials} {family}", (", ", ", ", ", ", "; "), 8),
    ("{family}, {initials}", "{family}, {initials}", (", ", ", ", "; "), 8),
    ("{family}, {initials}", "{initials} {family}", (", ",), 2),
    ("{family}, {given}", "{given} {family}", (", ",), 3),
    ("{family}, {given}", "{family}, {given}", ("; ", "; ", ", ", " and "), 3),
    ("{family} {bare}", "{family} {bare}", (", ",), 4),
    ("{family} {initials}", "{family} {initials}", (", ",), 2),
    ("{family}, {bare}", "{family}, {bare}", (", ", "; "), 1),
    ("{bare} {family}", "{bare} {family}", (", ",), 1),
    ("{family}", "{family}", (", ", "/", "; "), 0.5),
)
_GERMAN = (
    ("{family}, {given}", "{family}, {given}", ("/", " / ", "; ", "; ", "/ "), 10),
    ("{family}, {given}", "{given} {family}", ("/", ", ", " / "), 3),
    ("{family}, {initials}", "{family}, {initials}", ("/", "; ", ", ", " / "), 8),
    ("{given} {family}", "{given} {family}", ("/", ", ", " / ", ", "), 6),
    ("{initials} {family}", "{initials} {family}", ("/", ", "), 3),
    ("{family}, {initials}", "{initials} {family}", ("/", ", "), 1),
    ("{family}", "{family}", ("/", " / "), 0.7),
)
_LAST_SEPARATORS = {
    "en": (" and ", " and ", ", and ", ", and ", " & ", ", & ", " et ", " e ", " y "),
    "de": (" und ", " und ", " & ", " u. ", ", und "),
}
_ET_AL = {
    "en": (" et al.", ", et al.", " et al", " and others"),
    "de": (" u.a.", " u. a.", " et al."),
}
_MARKS = ("*", "*", "†", "**", "#", "1", "‡", "+")


def write_names(
    random: Random, language: str, count: int, person: Callable[[], Name], natural: bool = False
) -> str:
    """`natural` asks for given names first, as in running text."""
    styles = _GERMAN if language == "de" else _ENGLISH
    if natural:
        styles = _ENGLISH[:1] * 2 + _ENGLISH[1:2]
    first, others, separators, _ = random.choices(styles, [style[3] for style in styles])[0]
    dots = random.choice((". ", ". ", "."))
    capitals, marks = random.random() < 0.06, random.random() < 0.05
    names = [
        _write(others if index else first, person(), dots, capitals)
        + (random.choice(_MARKS) if marks and random.random() < 0.4 else "")
        for index in range(count)
    ]
    separator = random.choice(separators)
    if random.random() < 0.06:
        return separator.join(names) + random.choice(_ET_AL[language])
    if count > 1 and random.random() < (0.7 if separator == ", " else 0.08):
        last = random.choice(_LAST_SEPARATORS[language])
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
