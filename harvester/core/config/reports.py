"""The [reports] table."""

from pathlib import Path

from pydantic import ValidationInfo, field_validator

from harvester.core.config.section import ConfigPath, Section, locate


def csl_style(name_or_path: str) -> str | Path:
    return Path(name_or_path) if name_or_path.lower().endswith(".csl") else name_or_path


class ReportsConfig(Section):
    style: str = "apa"
    letters: ConfigPath | None = None

    @field_validator("style")
    @classmethod
    def _beside_config_file(cls, style: str, info: ValidationInfo) -> str:
        folder = (info.context or {}).get("folder", Path())
        return locate(style, folder) if isinstance(csl_style(style), Path) else style

    @property
    def csl_style(self) -> str | Path:
        return csl_style(self.style)
