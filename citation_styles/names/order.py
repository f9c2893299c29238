"""Lists that print the family name first, with no comma, initial or capitals to show it."""

from citation_styles.record import Name
from citation_styles.text.word_lists import read_words

_ONLY_GIVEN = read_words("given-names")
_MAY_BE_GIVEN = _ONLY_GIVEN | read_words("given-or-family-names")


def turn_if_family_first(names: list[Name], text: str) -> list[Name]:
    """`names` were read from `text` as "Given Family". Turns them round where it is plain that
    they all are "Family Given": one ends in a given name, most may, and none begins with one.
    """
    if not any(_is_among(name.family, _ONLY_GIVEN) for name in names):
        return names
    if not all(name.given and str(name) in text and "." not in str(name) for name in names):
        return names
    turned = [Name(*str(name).split(" ", 1)) for name in names]
    plausible = sum(_is_among(name.given, _MAY_BE_GIVEN) for name in turned)
    is_contested = any(_is_among(name.family, _MAY_BE_GIVEN) for name in turned)
    return turned if 2 * plausible > len(names) and not is_contested else names


def _is_among(part: str, words: frozenset[str]) -> bool:
    return bool(part) and words.issuperset(part.lower().replace("-", " ").split())
