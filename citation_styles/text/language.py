"""The language of a text as an ISO 639-1 code, and the names of languages."""

import math
import re
import tomllib
from functools import cache
from typing import Any

from citation_styles.text.word_lists import DATA_FOLDER

_WORD = re.compile(r"[^\W\d_]+")
_LONGER_WORD = re.compile(r"[^\W\d_]{2}")
_KANA = re.compile(r"[\u3040-\u30ff]")
_HAN = re.compile(r"[\u3400-\u9fff]")
_HANGUL = re.compile(r"[\uac00-\ud7af]")
_MAX_TITLE_CHARACTERS = 500
# Added to the model's log-probabilities, since a few words say less than what is usual here.
_HEAD_START = {"en": 25, "de": 23}
_HEAD_START_IF_LISTED = 13


def language_of(title: str) -> str:
    """The likeliest language, even of a few words; "" only for a text without any."""
    title = title[:_MAX_TITLE_CHARACTERS]
    if not _LONGER_WORD.search(title):
        return ""
    # The model takes half a second to load. Other languages share too many short words.
    if (plain := language_by_words(title)) in _HEAD_START and _has_own_word(title, plain):
        return plain
    import py3langid  # type: ignore[import-untyped]

    best, best_score = "", -math.inf
    for code, score in py3langid.rank(title):
        if score + max(_HEAD_START.values()) < best_score:
            break
        start = _HEAD_START.get(code) or _HEAD_START_IF_LISTED * (code in _table("languages"))
        if len(code) == 2 and score + start > best_score:
            best, best_score = code, score + start
    return best


def language_by_words(text: str) -> str:
    """By script and frequent words alone: "" if they give no sign, or fit two languages equally."""
    if not text.isascii():
        kana, han, hangul = (len(script.findall(text)) for script in (_KANA, _HAN, _HANGUL))
        if kana + han + hangul > 0.15 * len(text):
            return "ko" if hangul > han else "ja" if kana > 0.1 * han else "zh"
    index = _languages_by_word()
    scores: dict[str, int] = {}
    for word in filter(index.__contains__, _WORD.findall(text.lower())):
        for code in index[word]:
            # Single letters are also variables and initials.
            scores[code] = scores.get(code, 0) + min(len(word), 3)
    most = max(scores.values(), default=0)
    leaders = [code for code, score in scores.items() if score == most]
    return leaders[0] if len(leaders) == 1 else ""


def language_code(name: str) -> str:
    """The code for "German", "ger" or "ngerman". What is not known stays as it is."""
    known = _table("languages").items()
    return next((code for code, names in known if name.lower() in names), name)


def babel_name(language: str) -> str:
    """What LaTeX calls the language, or ""."""
    code = language_code(language).partition("-")[0].lower()
    return str(_table("languages").get(code, [""])[0])


def _has_own_word(title: str, code: str) -> bool:
    words = _WORD.findall(title.lower())
    return any(len(word) > 2 and _languages_by_word().get(word) == [code] for word in words)


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA_FOLDER / f"{name}.toml").read_text("utf-8"))


@cache
def _languages_by_word() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for code, words in _table("frequent-words").items():
        for word in words.split(", "):
            index.setdefault(word, []).append(code)
    return index
