"""Checking what is typed after Scrapy's `-a`."""

import difflib
import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from harvester.core.errors import UsageError


def check_names(given: Iterable[str], known: Collection[str]) -> None:
    """Scrapy would take any name, and a mistyped limit would be no limit."""
    for name in given:
        # Scrapyd passes `_job` and `_version`.
        if name not in known and not name.startswith("_"):
            close = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.7)
            advice = f"did you mean {close[0]}?" if close else f"use {', '.join(sorted(known))}"
            raise UsageError(f"-a {name}: unknown argument; {advice}")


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
