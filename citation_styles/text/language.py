"""The language of a text as an ISO 639-1 code, and the names of languages."""

import re
import tomllib
from collections import Counter
from functools import cache
from typing import Any

from citation_styles.text.word_lists import DATA_FOLDER

_WORD = re.compile(r"[^\W\d_]+")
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
    if not any(len(word) > 1 for word in _WORD.findall(title)):
        return ""
    # The model takes half a second to load. Other languages share too many short words.
    if (plain := language_by_words(title)) in _HEAD_START and _has_own_word(title, plain):
        return plain
    import py3langid  # type: ignore[import-untyped]

    listed = dict.fromkeys(_table("languages"), _HEAD_START_IF_LISTED) | _HEAD_START
    scores: dict[str, float] = {
        code: score + listed.get(code, 0) for code, score in py3langid.rank(title) if len(code) == 2
    }
    return max(scores, key=scores.__getitem__)


def language_by_words(text: str) -> str:
    """By script and frequent words alone: "" if they give no sign, or fit two languages equally."""
    if not text.isascii():
        kana, han, hangul = (len(script.findall(text)) for script in (_KANA, _HAN, _HANGUL))
        if kana + han + hangul > 0.15 * len(text):
            return "ko" if hangul > han else "ja" if kana > 0.1 * han else "zh"
    index = _languages_by_word()
    scores: Counter[str] = Counter()
    for word in _WORD.findall(text.lower()):
        for code in index.get(word, ()):
            # Single letters are also variables and initials.
            scores[code] += min(len(word), 3)
    (best, score), (_, runner_up) = [*scores.most_common(2), ("", 0), ("", 0)][:2]
    return best if score > runner_up else ""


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
