"""Adding our settings to the user's, and refusing those that we could not honour."""

import math
from collections.abc import Mapping
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from harvester.core.errors import UsageError

BELOW_PROJECT = "addon"


def add_settings(settings: BaseSettings, ours: Mapping[str, Any]) -> None:
    for name, value in ours.items():
        if isinstance(value, dict):
            theirs = settings.getdict(name)
            if replaced := [part for part in theirs if value.get(part, 0) is None]:
                raise UsageError(f"{name} cannot be honoured: harvester replaces {replaced[0]}")
            settings.set(name, value | theirs, settings.getpriority(name) or 0)
        else:
            settings.set(name, value, BELOW_PROJECT)


def check_settings(
    settings: BaseSettings, fixed: Mapping[str, tuple[str, ...]], ours: Mapping[str, Any]
) -> None:
    """`fixed` gives, for a reason, the beginnings of the names that must keep their value."""
    for name in settings:
        priority = settings.getpriority(name) or 0
        default = ours.get(name, getattr(default_settings, name, None))
        # An add-on changes a table in place, which leaves its priority as it was.
        if not priority and not (name in ours and isinstance(default, dict)):
            continue
        label = f"-s {name}" if priority >= SETTINGS_PRIORITIES["cmdline"] else name
        # Scrapy converts a setting only where it uses it, and fails there with a traceback.
        if isinstance(default, int | float) and (expected := _unmet(settings, name, default)):
            raise UsageError(f"{label}: expected {expected}, not {settings[name]!r}")
        value = settings.getbool(name) if isinstance(default, bool) else settings[name]
        if isinstance(default, dict):
            value = settings.getdict(name)
        for reason, names in fixed.items():
            if name.startswith(names) and value != default and str(value) != str(default):
                raise UsageError(f"{label} cannot be honoured: {reason}")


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
