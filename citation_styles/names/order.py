"""Lists that print the family name first, with no comma, initial or capitals to show it."""

from citation_styles.names.person import MAY_BE_GIVEN, ONLY_GIVEN
from citation_styles.record import Name


def turn_if_family_first(names: list[Name], text: str) -> list[Name]:
    """`names` were read from `text` as "Given Family". Turns them round where it is plain that
    they all are "Family Given": one ends in a given name, most may, and none begins with one.
    """
    if not any(_is_among(name.family, ONLY_GIVEN) for name in names):
        return names
    if not all(name.given and str(name) in text and "." not in str(name) for name in names):
        return names
    turned = [Name(*str(name).split(" ", 1)) for name in names]
    plausible = sum(_is_among(name.given, MAY_BE_GIVEN) for name in turned)
    is_contested = any(_is_among(name.family, MAY_BE_GIVEN) for name in turned)
    return turned if 2 * plausible > len(names) and not is_contested else names


def turn_stragglers(names: list[Name], text: str) -> list[Name]:
    """In "Ash, Ann; Birch Bo" and "Ash A, Birch Bo, Cedar C" one name has lost its comma or kept
    its given name, and has its family name first like the others.
    """
    if ";" not in text and "/" not in text and len(names) < 3:
        return names
    bare = [bool(name.given) and f"{name.given} {name.family}" in text for name in names]
    if not 0 < 2 * sum(bare) <= len(names) - ("," not in text or " and " in text):
        return names
    return [
        Name(name.given, name.family) if is_bare and _may_be_turned(name) else name
        for name, is_bare in zip(names, bare, strict=True)
    ]


def _may_be_turned(name: Name) -> bool:
    is_two_words = name.given.isalpha() and not name.given.isupper() and name.family.isalpha()
    return (
        is_two_words
        and _is_among(name.family, MAY_BE_GIVEN)
        and not _is_among(name.given, MAY_BE_GIVEN)
    )


def _is_among(part: str, words: frozenset[str]) -> bool:
    return bool(part) and words.issuperset(part.lower().replace("-", " ").split())
