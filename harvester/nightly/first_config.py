"""The first harvester.toml."""

import json
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader

from harvester.core.atomic_files import atomic_write
from harvester.core.errors import UsageError
from harvester.core.sites import parse_sites


def write_first_config(path: Path, sites: Sequence[str], contact: str, db: str) -> None:
    values = {"sites": [site.name for site in parse_sites(sites)], "contact": contact, "db": db}
    environment = Environment(loader=PackageLoader(__package__), keep_trailing_newline=True)
    # JSON's strings and lists of strings are TOML's too.
    text = environment.get_template("harvester.toml").render(
        {name: json.dumps(value, ensure_ascii=False) for name, value in values.items()}
    )
    if path.exists():
        raise UsageError(f"{path}: exists already; edit it, or move it away first")
    with atomic_write(path) as stream:
        stream.write(text.encode())
