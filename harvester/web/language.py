"""The texts of the interface. Each file in `languages` is one language."""

import tomllib
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

DEFAULT_LANGUAGE = "en"


class Language:
    """A text is a format string, or a pair of them for a `count` of one and of any other."""

    def __init__(self, code: str, tables: Mapping[str, Any]) -> None:
        self.code = code
        self.texts = dict(_flattened(tables))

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
    texts = {path.name.removesuffix(".toml"): path.read_text("utf-8") for path in paths}
    return {code: Language(code, tomllib.loads(texts[code])) for code in sorted(texts)}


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
