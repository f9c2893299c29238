"""Checking what is typed after Scrapy's `-a` and `-s`."""

import difflib
import math
import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from scrapy.settings import BaseSettings, default_settings

from harvester.core.errors import UsageError


def check_names(given: Iterable[str], known: Collection[str]) -> None:
    """Scrapy would take any name, and a mistyped limit would be no limit."""
    for name in given:
        # Scrapyd passes `_job` and `_version`.
        if name not in known and not name.startswith("_"):
            close = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.7)
            advice = f"did you mean {close[0]}?" if close else f"use {', '.join(sorted(known))}"
            raise UsageError(f"-a {name}: unknown argument; {advice}")


def check_settings(settings: BaseSettings, names: Iterable[str]) -> None:
    """Scrapy converts a setting only where it uses it, and fails there with a traceback."""
    for name in names:
        default = getattr(default_settings, name, None)
        if isinstance(default, int | float) and (expected := _unmet(settings, name, default)):
            raise UsageError(f"-s {name}: expected {expected}, not {settings[name]!r}")


def _unmet(settings: BaseSettings, name: str, default: float) -> str:
    expected = "a whole number"
    try:
        if isinstance(default, bool):
            expected = "true or false"
            settings.getbool(name)
        elif isinstance(default, float) or "DELAY" in name or "TIMEOUT" in name:
            expected = "a number such as 0.5"
            return "" if 0 <= settings.getfloat(name) < math.inf else expected
        else:
            settings.getint(name)
    except ValueError:
        return expected
    return ""


def flag(name: str, value: bool | str) -> bool:
    try:
        return TypeAdapter(bool).validate_python(value)
    except ValidationError:
        raise UsageError(f"-a {name}: expected true or false, not {value!r}") from None


def split_paths(path: str | Sequence[str | Path]) -> tuple[str, ...]:
    """`-a path=...` names one location, or several with commas between them."""
    if not isinstance(path, str):
        return tuple(map(str, path))
    if os.path.lexists(path):
        return (path,)
    return tuple(filter(None, map(str.strip, path.split(","))))
