"""Citation styles: templates in TOML files, compiled to patterns with named groups."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from citation_styles.parser.labels import Label, Segment
from citation_styles.parser.templates import TemplateError, compile_template
from citation_styles.text.decoding import decode_text
from citation_styles.text.word_lists import DATA_FOLDER

_KEYS = {"name": str, "templates": list, "fields": dict, "loose_templates": list, "examples": list}
_LIST_KEY = re.compile(r"\s{0,3}(?:\[[^\]]{1,20}\]|\(?\d{1,4}[.)])\s{1,3}")
_CONFIDENCE = 0.995
_LABELS = {label.value: label for label in Label} | {"year": Label.DATE}


class StyleError(ValueError):
    """A style file cannot be used. The message names the file and the cause."""


@dataclass(frozen=True, slots=True)
class Style:
    """A match of one of `patterns` outranks the tagger. `loose_patterns` only name the style.

    `openings`, if given, rule out most texts at little cost: one matches wherever a pattern does.
    """

    name: str
    patterns: tuple[re.Pattern[str], ...]
    loose_patterns: tuple[re.Pattern[str], ...] = ()
    openings: tuple[re.Pattern[str], ...] = ()

    def read(self, text: str) -> list[Segment] | None:
        """The fields of `text`: None if it is in another style, and none after a loose match."""
        start = key.end() if (key := _LIST_KEY.match(text)) else 0
        if self.openings and not (self._opens(text, start) or (key and self._opens(text, 0))):
            return None
        for pattern in self.patterns:
            if match := pattern.fullmatch(text, start) or (key and pattern.fullmatch(text)):
                return [
                    Segment(*match.span(name), _LABELS[name], _CONFIDENCE)
                    for name, value in match.groupdict().items()
                    if value and name in _LABELS
                ]
        for pattern in self.loose_patterns:
            if pattern.fullmatch(text, start):
                return []
        return None

    def _opens(self, text: str, start: int) -> bool:
        return any(opening.match(text, start) for opening in self.openings)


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
    except (StyleError, TemplateError) as error:
        raise StyleError(f"{path}: {error}") from None
    except ValueError as error:
        raise StyleError(f"{path}: not valid TOML: {error}") from None


def _style_from(table: Mapping[str, Any]) -> Style:
    _check_keys(table)
    shapes = table.get("fields", {})
    strict, loose = (
        [compile_template(template, shapes) for template in table.get(key, ())]
        for key in ("templates", "loose_templates")
    )
    style = Style(
        table["name"],
        patterns=tuple(template.pattern for template in strict),
        loose_patterns=tuple(template.pattern for template in loose),
        openings=tuple({template.opening: None for template in strict + loose}),
    )
    for example in table.get("examples", ()):
        if style.read(example) is None:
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
    if not table.get("name"):
        raise StyleError("name: this key is required")
    if not (table.get("templates") or table.get("loose_templates")):
        raise StyleError("templates: at least one is required")
