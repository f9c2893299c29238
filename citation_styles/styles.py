"""Citation styles: templates in TOML files, compiled to patterns with named groups."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from citation_styles.decoding import decode_text
from citation_styles.templates import TemplateError, compile_template
from citation_styles.wordlists import DATA_FOLDER

_KEYS = {"name": str, "templates": list, "fields": dict, "decides": bool, "examples": list}


class StyleError(ValueError):
    """A style file cannot be used. The message names the file and the cause."""


@dataclass(frozen=True, slots=True)
class Style:
    """`decides` says whether a match outranks the tagger, or only helps it when it is unsure."""

    name: str
    patterns: tuple[re.Pattern[str], ...]
    decides: bool

    def match(self, text: str) -> re.Match[str] | None:
        for pattern in self.patterns:
            if match := pattern.fullmatch(text):
                return match
        return None


def load_styles(paths: Iterable[Path | str]) -> tuple[Style, ...]:
    """Read one style from each TOML file. Raises StyleError."""
    return tuple(_load_style(Path(path)) for path in paths)


@cache
def built_in_styles() -> tuple[Style, ...]:
    return load_styles(sorted((DATA_FOLDER / "styles").glob("*.toml")))


def _load_style(path: Path) -> Style:
    try:
        return _style_from(tomllib.loads(decode_text(path.read_bytes())))
    except OSError as error:
        raise StyleError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise StyleError(f"{path}: not valid TOML: {error}") from None
    except (StyleError, TemplateError) as error:
        raise StyleError(f"{path}: {error}") from None


def _style_from(table: Mapping[str, Any]) -> Style:
    _check_keys(table)
    shapes = table.get("fields", {})
    patterns = tuple(compile_template(template, shapes) for template in table["templates"])
    style = Style(table["name"], patterns, table.get("decides", True))
    for example in table.get("examples", ()):
        if not style.match(example):
            raise StyleError(f"no template matches the example {example!r}")
    return style


def _check_keys(table: Mapping[str, Any]) -> None:
    for key, value in table.items():
        if key not in _KEYS:
            raise StyleError(f"{key}: unknown key; known are {', '.join(_KEYS)}")
        if not isinstance(value, _KEYS[key]):
            raise StyleError(f"{key}: must be of type {_KEYS[key].__name__}")
        items = value.values() if isinstance(value, dict) else value
        if isinstance(value, list | dict) and not all(isinstance(item, str) for item in items):
            raise StyleError(f"{key}: must hold strings only")
    for key in ("name", "templates"):
        if not table.get(key):
            raise StyleError(f"{key}: this key is required")
