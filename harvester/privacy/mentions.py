"""Captures that name a person anywhere, as a footer or an e-mail address does."""

from pathlib import Path

from harvester.catalogue.store.exclusions import Exclusions
from harvester.core.captures import Capture
from harvester.sources.archives import read_captures


def captures_naming(archive: Path, target: Exclusions) -> set[str]:
    """Their URLs."""
    captures = read_captures([str(archive)]) if target.people else ()
    return {
        capture.url
        for capture in captures
        if isinstance(capture, Capture) and target.is_named_in_page(capture.body)
    }
