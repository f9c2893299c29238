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
            settings.set(name, value | settings.getdict(name), settings.getpriority(name) or 0)
        else:
            settings.set(name, value, BELOW_PROJECT)


def check_settings(
    settings: BaseSettings, fixed: Mapping[str, tuple[str, ...]], ours: Mapping[str, Any]
) -> None:
    """`fixed` gives, for a reason, the beginnings of the names that must keep their value."""
    for name in settings:
        priority = settings.getpriority(name) or 0
        if priority <= SETTINGS_PRIORITIES[BELOW_PROJECT]:
            continue
        label = f"-s {name}" if priority >= SETTINGS_PRIORITIES["cmdline"] else name
        default = ours.get(name, getattr(default_settings, name, None))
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
