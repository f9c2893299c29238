"""The probability that an entry of a list is the institution's own publication.

Each entry is judged twice by logistic regression: `alone`, from its list only, and `among` the
lists that are plainly own by that first judgement. Nothing feeds back, so the order in which
lists arrive cannot matter. `training/people/ownership.py` fits the weights.
"""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from math import exp, log, log2
from statistics import fmean
from typing import NamedTuple
from urllib.parse import unquote

from citation_styles import Name
from citation_styles.text.folding import fold_umlauts
from harvester.catalogue.matching.name_keys import family_key, name_key

# An entry this likely shows who publishes here.
PLAINLY_OWN = 0.9
# Below this a work waits for a reviewer.
LIKELY_OWN = 0.8
# Below this it is set aside.
PLAINLY_FOREIGN = 0.1
# With this many plainly own lists, an institution's people are as well known as they get.
WELL_KNOWN_LISTS = 32

# No page is so sure that a list of strangers could not be a reading list.
_PAGE_CERTAINTY = 0.995
_SHORT_LIST, _LONG_LIST = 5, 16
# A login name is often cut short.
_LOGIN_LETTERS = 6

Features = dict[str, float]
Weights = Mapping[str, float]


class ListedWork(NamedTuple):
    """`makers` are its printed authors, or lacking those its editors. `own` is the hit's.

    `implies_owner`: the page leaves out its owner's name, as in "(with A and B)".
    `volume_editors` are those of the volume that it stands in.
    """

    title: str
    makers: tuple[Name, ...]
    own: float
    implies_owner: bool = False
    volume_editors: tuple[Name, ...] = ()


class ListEvidence:
    """Shares and counts are coarse, so that one more entry seldom changes the others' values."""

    def __init__(self, url: str, owner: Name | None, entries: Sequence[ListedWork]) -> None:
        self.entries = entries
        self.owner = owner
        self._keys = [frozenset(map(name_key, entry.makers)) for entry in entries]
        # An entry that is repeated, or was edited, counts once.
        self._signed = list(
            {e.title: i for i, e in enumerate(entries) if e.makers or e.implies_owner}.values()
        )
        self._titles = Counter(key for index in self._signed for key in self._keys[index])
        address = set(fold_umlauts(unquote(url).partition("://")[2]).split())
        address |= {f"{word[:_LOGIN_LETTERS]}*" for word in address}
        self._is_at_home = bool(owner and not address.isdisjoint(_login_names(owner)))
        # Whose page it is: its owner, a name in its address, or the author who keeps recurring.
        many = min(_LONG_LIST, max(_SHORT_LIST, 0.75 * len(self._signed)))
        self._hosts = {key for key, titles in self._titles.items() if titles >= many} | {
            name_key(name)
            for name in {name for entry in entries for name in entry.makers}
            if (owner and name_key(name) == name_key(owner))
            or not address.isdisjoint(_login_names(name))
        }

    @property
    def name_keys(self) -> set[str]:
        return set[str]().union(*self._keys, map(name_key, filter(None, [self.owner])))

    def alone(self) -> list[Features]:
        often = max(2, len(self._signed) / 8)
        regulars = {key for key, titles in self._titles.items() if titles >= often} | self._hosts
        implied = [entry.implies_owner and self._is_at_home for entry in self.entries]

        def share_of(people: set[str]) -> float:
            named = [not keys.isdisjoint(people) for keys in self._keys]
            return self._share(list(map(max, named, implied)))

        # A few entries say little about who recurs.
        length = int(log2(min(max(len(self._signed), 1), _LONG_LIST))) / log2(_LONG_LIST)
        hosted = share_of(self._hosts)
        shared = {
            "always": 1,
            "scattered": (1 - share_of(regulars)) * length,
            "hosted": hosted * length,
            "strangers": 1 - hosted,  # Until other lists vouch for them.
        }
        # The page reader misjudges single entries more often than their list.
        odds = [_log_odds(entry.own) for entry in self.entries]
        usual = round(2 * fmean(odds or [0])) / 2
        return [{"page": (one + usual) / 2, **shared} for one in odds]

    def among(self, is_member: Callable[[Name], bool], own_lists: int) -> list[Features]:
        """`is_member`: publishes here, by other evidence. `own_lists`: those of its domain."""
        known = [
            any(map(is_member, entry.makers))
            or bool(entry.implies_owner and self.owner and is_member(self.owner))
            for entry in self.entries
        ]
        share, judged = self._share(known), self.alone()
        for entry, keys, is_known, features in zip(
            self.entries, self._keys, known, judged, strict=True
        ):
            is_ours = is_known or entry.implies_owner or not keys.isdisjoint(self._hosts)
            if not is_ours and self._is_edited_here(entry):
                # It stands on the list for its volume's sake, so the list does not speak for it.
                features.update(always=0, hosted=0, page=min(features["page"], 0))
            strangers = acquaintance_with(own_lists) * min(1 - share, features["strangers"])
            features["strangers"] = strangers
            # A department's own list is scattered too, but over people whom we know.
            features["scattered_strangers"] = strangers * features.pop("scattered")
        return judged

    def members(self, first_judgement: Sequence[float]) -> set[str]:
        """The name keys that this list vouches for. A co-author of one paper is not among them."""
        plain = [index for index in self._signed if first_judgement[index] >= PLAINLY_OWN]
        titles = Counter(key for index in plain for key in self._keys[index])
        return {key for key, count in titles.items() if count >= 3 or key in self._hosts}

    def _is_edited_here(self, entry: ListedWork) -> bool:
        hosts = self._hosts.union(map(name_key, filter(None, [self.owner])))
        return not hosts.isdisjoint(map(name_key, entry.volume_editors))

    def _share(self, marks: Sequence[bool]) -> float:
        return round(4 * sum(marks[i] for i in self._signed) / max(len(self._signed), 1)) / 4


def acquaintance_with(own_lists: int) -> float:
    """From 0 to 1, in doublings. Among few lists it means little that an author is a stranger."""
    return min(1 << own_lists.bit_length() >> 1, WELL_KNOWN_LISTS) / WELL_KNOWN_LISTS


def probabilities(features: Sequence[Features], weights: Weights) -> list[float]:
    scores = (sum(weights[name] * value for name, value in one.items()) for one in features)
    return [round(1 / (1 + exp(-score)), 2) for score in scores]


@cache
def shipped_weights() -> dict[str, Weights]:
    """For "alone" and "among"."""
    return dict(json.loads((files(__package__) / "data/ownership.json").read_text("utf-8")))


@lru_cache(maxsize=2**14)
def _login_names(name: Name) -> tuple[str, ...]:
    """As in /~jbruehlmann/ or /team/jutta-bruehlmann/. Of a long one its start, and a star."""
    if not name.given:  # More often a misread word than a person.
        return ()
    family, given = family_key(name), fold_umlauts(name.given).partition(" ")[0]
    joined = (given[:1] + family, given + family[:1], family + given[:1], given + family)
    forms = {family, *(form for form in joined if len(form) > 2)}
    return tuple(f if len(f) < _LOGIN_LETTERS else f"{f[:_LOGIN_LETTERS]}*" for f in forms)


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _PAGE_CERTAINTY), _PAGE_CERTAINTY)
    return log(probability / (1 - probability))
