"""The words that signal the parts of a document, in all supported languages."""

import re
import tomllib
from functools import cache, cached_property
from importlib import resources

from citation_styles.text.folding import fold

HAN_OR_KANA = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]")

_LETTER = r"[0-9a-zа-яα-ω]"
_AFTER_LABEL = re.compile(r"(?:\s?\([^()]{1,25}\)(?=\s?:))?\s*([:：.\]】〕—–―-]*)\s*")


class _PlainLetters(dict[int, str]):
    """A table for `str.translate` that drops case and accents but keeps every offset."""

    def __missing__(self, code: int) -> str:
        plain = fold(chr(code))
        self[code] = plain if len(plain) == 1 else chr(code).lower()[0]
        return self[code]


_PLAIN_LETTERS = _PlainLetters()


class Terms:
    """Phrases that match whatever their case, accents and inner punctuation.

    In the data, `*` stands for any letters at the start or end of a word.
    """

    def __init__(self, phrases: list[str]) -> None:
        self._pattern = "|".join(map(_pattern, sorted(set(phrases), key=lambda p: (-len(p), p))))

    def are(self, text: str) -> bool:
        """Whether the text is one of the phrases, and nothing else."""
        end = self._end(text)
        return end > 0 and not any(character.isalnum() for character in text[end:])

    def start(self, text: str) -> bool:
        return self._end(text) > 0

    def occur_in(self, text: str) -> bool:
        return self._anywhere.search(_plain(text)) is not None

    def found_in(self, text: str) -> list[re.Match[str]]:
        """The matches, whose offsets hold for `text`."""
        return list(self._anywhere.finditer(_plain(text)))

    def after_label(self, text: str) -> tuple[str, str] | None:
        """If the text starts with one of the phrases: the punctuation after it, and the rest."""
        if not (end := self._end(text)):
            return None
        found = _AFTER_LABEL.match(text, end)
        assert found
        return found[1], text[found.end() :]

    def _end(self, text: str) -> int:
        found = self._leading.match(_plain(text[:120]))
        return found.end() if found else 0

    @cached_property
    def _leading(self) -> re.Pattern[str]:
        return re.compile(rf"[\W_]{{0,4}}(?:{self._pattern})")

    @cached_property
    def _anywhere(self) -> re.Pattern[str]:
        return re.compile(rf"(?<!{_LETTER})(?:{self._pattern})")


@cache
def terms(*names: str) -> Terms:
    """The phrases of the named lists in `data/cue_phrases.toml`."""
    lists = read_lists("cue_phrases")
    return Terms([phrase for name in names for phrase in lists[name]])


@cache
def read_lists(name: str) -> dict[str, list[str]]:
    """A data file whose values are lists, separated by commas or line ends."""
    text = (resources.files("extractor.papers") / "data" / f"{name}.toml").read_text("utf-8")
    return {
        key: [phrase.strip() for phrase in re.split(r"[,\n]", value) if phrase.strip()]
        for key, value in tomllib.loads(text).items()
    }


def squeezed(text: str) -> str:
    """Only the letters and digits, for comparing two printings of one text."""
    return fold(text).replace(" ", "")


def _plain(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_PLAIN_LETTERS)


def _pattern(phrase: str) -> str:
    plain = _plain(phrase)
    if HAN_OR_KANA.match(plain):
        return r"\s*".join(plain)
    words = (word.replace("*", "[a-zа-я]*") for word in re.findall(r"[\w*]+", plain))
    return r"\W{0,3}".join(words) + r"\b"
