"""Which records are worth comparing: those that share a key."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from zlib import crc32

from citation_styles.record import Record
from harvester.catalogue.matching.profile import IDENTIFIERS, Profile, read_profile
from harvester.catalogue.matching.telling_words import DEBRIS
from harvester.catalogue.matching.venues import Kind

MAX_BLOCK = 100
"""A key shared by more distinct descriptions than this says little. Within such a block only
neighbours in sorted order are compared, so that the cost stays linear."""

_NEIGHBOURS = 5
_PHRASE_WORDS = 3
_STEM_LETTERS = 5


def blocking_keys(record: Record) -> set[int]:
    return profile_keys(read_profile(record))


def profile_keys(profile: Profile) -> set[int]:
    """Signed 64-bit hashes. They are stored, so changing them needs a migration."""
    keys = set(_hashed_keys(profile))
    return keys | {announcement_key(profile)} if profile.is_announced and profile.people else keys


def doi_key(profile: Profile) -> int:
    return hash_key(f"doi {profile.doi}")


def announcement_key(profile: Profile) -> int:
    """The key under which these authors' works are stored while they are in press."""
    return hash_key(f"announced {' '.join(sorted(person.family for person in profile.people))}")


def hash_key(key: str) -> int:
    data = key.encode("utf-8", "backslashreplace")
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def candidate_pairs(profiles: Sequence[Profile]) -> Iterator[tuple[int, int]]:
    """Each pair of positions in the sorted profiles that shares a key, once."""
    blocks: defaultdict[int, list[int]] = defaultdict(list)
    for position, profile in enumerate(profiles):
        earlier: set[int] = set()
        for key in _hashed_keys(profile):
            block = blocks[key]
            earlier.update(block if len(block) < MAX_BLOCK else block[-_NEIGHBOURS:])
            block.append(position)
        for other in sorted(earlier):
            yield other, position


# A batch of merging asks once to store them, and once to cluster.
@lru_cache(maxsize=2**13)
def _hashed_keys(profile: Profile) -> tuple[int, ...]:
    return tuple(map(hash_key, _keys(profile)))


def _keys(profile: Profile) -> set[str]:
    keys = {f"{name} {value}" for name in IDENTIFIERS if (value := getattr(profile, name))}
    families = [person.family for person in profile.people]
    if profile.pages and profile.volume:
        keys.add(f"place {profile.year} {profile.volume} {profile.pages[0]}")
    if profile.isbn and profile.kind is Kind.BOOK:
        keys.add(f"isbn {profile.isbn}")
    if profile.title.is_generic:
        # Such records are merged only if their years or their pages agree.
        if profile.pages:
            keys.add(f"generic {profile.title.letters} {profile.pages}")
        keys.add(f"generic {profile.title.letters} {profile.year} {min(families, default='')}")
    elif profile.title.letters:
        keys.update(_title_keys(profile, families))
    return keys


def _title_keys(profile: Profile, families: list[str]) -> Iterator[str]:
    """Keys from different parts of the title, so that no single flaw spoils them all."""
    title = profile.title
    yield f"title {title.letters}"
    words = [word for word in title.words if len(word) > 1 and word.isalpha()]
    stems = [word[:_STEM_LETTERS] for word in words if word not in DEBRIS and word not in families]
    if len(stems) < _PHRASE_WORDS:
        stems = [word[:_STEM_LETTERS] for word in title.words]
    phrases = [
        " ".join(stems[start : start + _PHRASE_WORDS])
        for start in range(max(1, len(stems) - _PHRASE_WORDS + 1))
    ]
    # The phrases with the least hashes are likely to be the same in two titles that share most.
    yield from (phrases[0], phrases[-1], *sorted(phrases, key=_scatter)[:2])
    if families:
        # The first author survives "et al."; the alphabetically first survives a new order.
        yield f"by {families[0]} {min(stems, key=_scatter)}"
        yield f"by {min(families)} {stems[0]}"
        yield f"by {families[0]} {stems[0]}"


def _scatter(text: str) -> int:
    return crc32(text.encode())
