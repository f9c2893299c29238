"""The language of a text, by its script and its most frequent words."""

import re
from collections import Counter
from functools import cache

from extractor.papers.cue_phrases import read_lists

_WORD = re.compile(r"[^\W\d_]+")
_KANA = re.compile(r"[\u3040-\u30ff]")
_HAN = re.compile(r"[\u3400-\u9fff]")
_HANGUL = re.compile(r"[\uac00-\ud7af]")


def language_of(text: str) -> str:
    """An ISO 639-1 code, or "" if the text gives no sign or fits two languages equally."""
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


@cache
def _languages_by_word() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for code, words in read_lists("languages").items():
        for word in words:
            index.setdefault(word, []).append(code)
    return index
