"""The [papers] table."""

from typing import TYPE_CHECKING

from pydantic import Field

from harvester.core.config.section import Section

if TYPE_CHECKING:
    from extractor.papers import PaperOptions


class PapersConfig(Section):
    header_only: bool = False
    ocr: bool = False
    ocr_languages: str = Field(default="eng", pattern=r"^\w+(\+\w+)*$")
    max_pages: int = Field(default=1000, ge=1)
    keep_emails: bool = False
    timeout: float = Field(default=120.0, gt=0)
    memory_mb: int = Field(default=2048, ge=256)

    def options(self) -> "PaperOptions":
        # Imported here, since every command loads the configuration and few read papers.
        from extractor.papers import PaperOptions

        return PaperOptions(
            header_only=self.header_only,
            ocr=self.ocr,
            ocr_languages=self.ocr_languages,
            max_pages=self.max_pages,
            program_timeout=self.timeout,
        )
