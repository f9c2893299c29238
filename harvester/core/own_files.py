"""The files that harvester wrote, as opposed to those that a user has put beside them."""

from pathlib import Path


def own_warcs(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"harvester-{'[0-9]' * 14}-*.warc.gz"))


def saved_reports(folder: Path) -> list[Path]:
    patterns = ("night-*Z.*", "latest.json", "latest-delivery.json")
    return sorted(path for pattern in patterns for path in folder.glob(pattern))
