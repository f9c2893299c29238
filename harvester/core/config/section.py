"""What all parts of the configuration have in common."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo


class Section(BaseModel):
    """A table of harvester.toml. Unknown keys are refused, since they are usually typing errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def locate(path_or_url: str, folder: Path) -> str:
    return path_or_url if "://" in path_or_url else str(folder / Path(path_or_url).expanduser())


def _beside_config_file(path: Path, info: ValidationInfo) -> Path:
    folder = (info.context or {}).get("folder", Path())
    return (folder / path.expanduser()).absolute()  # type: ignore[no-any-return]


ConfigPath = Annotated[Path, AfterValidator(_beside_config_file)]
"""A path that, if relative, starts at the configuration file: cron runs in any folder."""
