"""The texts of the interface. A language is `CODE.toml` and `CODE.messages.toml` in `languages`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

DEFAULT_LANGUAGE = "en"

_MAX_MESSAGE_LENGTH = 600
_JOINED = re.compile(r"(.*?)([:;] )(.*)", re.DOTALL)


class Language:
    """A text is a format string, or a pair of them for a `count` of one and of any other.

    `messages` translate what the rest of the program says in English, with `{}` for its gaps.
    """

    def __init__(self, code: str, tables: Mapping[str, Any], messages: Mapping[str, str]) -> None:
        self.code = code
        self.texts = dict(_flattened(tables))
        self.messages = messages
        self._patterns = [
            (re.compile(re.escape(english).replace(r"\{\}", "(.*?)"), re.DOTALL), own)
            for english, own in sorted(messages.items(), key=lambda pair: -len(pair[0]))
        ]

    def __call__(self, key: str, /, **values: Any) -> str:
        text = self.texts[key]
        if isinstance(text, list):
            text = text[values["count"] != 1]
        if "count" in values:
            values["count"] = self.number(values["count"])
        return str(text.format_map(values))

    def term(self, table: str, value: object) -> str:
        """The name of a value from the data, or the value itself if it has none."""
        name = str(value).lower() if isinstance(value, bool) else str(value)
        return str(self.texts.get(f"{table}.{name}", name))

    def message(self, english: str, status: str = "") -> str:
        """One that has no translation, such as another server's, follows the name of its status."""
        translated = self._translated(english[:_MAX_MESSAGE_LENGTH])
        is_foreign = self.messages and translated == english and status in self.messages
        return f"{self.messages[status]} ({english})" if is_foreign else translated

    def _translated(self, english: str) -> str:
        for pattern, own in self._patterns:
            if match := pattern.fullmatch(english):
                return own.format(*map(self._translated, match.groups()))
        if parts := _JOINED.fullmatch(english):
            return self._translated(parts[1]) + parts[2] + self._translated(parts[3])
        return english

    def number(self, value: int) -> str:
        return f"{value:,}".replace(",", self("format.thousands"))

    def percent(self, share: float) -> str:
        return self("format.percent", value=round(100 * share))

    def date(self, time: datetime) -> str:
        return time.astimezone().strftime(self("format.date"))

    def time(self, time: datetime) -> str:
        return time.astimezone().strftime(self("format.time"))


@cache
def languages() -> dict[str, Language]:
    paths = files("harvester.web").joinpath("languages").iterdir()
    read = {p.name.removesuffix(".toml"): tomllib.loads(p.read_text("utf-8")) for p in paths}
    codes = sorted(name for name in read if "." not in name)
    return {code: Language(code, read[code], read.get(f"{code}.messages", {})) for code in codes}


def choose_language(*wishes: str) -> Language:
    """The first that we have. A wish is a code, or the value of Accept-Language."""
    for tag in ",".join(wishes).split(","):
        code = tag.partition(";")[0].partition("-")[0].strip().lower()
        if code in languages():
            return languages()[code]
    return languages()[DEFAULT_LANGUAGE]


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
