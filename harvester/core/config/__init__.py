"""harvester.toml. The models are imported late, because pydantic is slow to load."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harvester.core.config.model import Config

CONFIG_FILE_NAME = "harvester.toml"


def find_config_file(path: Path | None = None) -> Path | None:
    """The file named, or that in HARVESTER_CONFIG, or the one in the working folder, if any."""
    if named := path or os.environ.get("HARVESTER_CONFIG"):
        return Path(named)
    return Path(CONFIG_FILE_NAME) if Path(CONFIG_FILE_NAME).exists() else None


def load_config(path: Path | None = None, db: str | None = None) -> "Config":
    """The checked configuration. `db` outranks HARVESTER_DB, which outranks the file."""
    from harvester.core.config.loading import read_config

    return read_config(path, db)
