"""The [crawl] table."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationError

from harvester.core.config.section import Section
from harvester.core.errors import UsageError
from harvester.core.sites import Site


def _valid_site(text: str) -> str:
    try:
        Site.parse(text)
    except UsageError as error:
        raise ValueError(str(error)) from None
    return text


Sites = tuple[Annotated[str, AfterValidator(_valid_site)], ...]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class CrawlConfig(Section):
    sites: Sites = ()
    allowed_hosts: Sites = ()
    private_networks: Sites = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    offsite_pdfs: bool = False

    max_pages: int | None = Field(default=None, gt=0)
    max_hours: Positive = 8
    max_depth: int = Field(default=20, ge=0)

    delay: float = Field(default=1, ge=0, allow_inf_nan=False)
    timeout: Positive = 30
    max_file_mb: Positive = 100

    render: bool | None = None
    """None: if the extra and Chromium are installed."""
    script_hosts: Sites = ()

    def overridden(self, options: Mapping[str, Any]) -> Self:
        """With those of a command's or spider's options that are keys of this table and are set.

        A list may be given as one string, separated by spaces. Raises UsageError.
        """
        values = self.model_dump()
        for name in values.keys() & options.keys():
            if isinstance(options[name], str) and isinstance(values[name], tuple):
                values[name] = options[name].split()
            elif options[name] not in (None, []):
                values[name] = options[name]
        try:
            return self.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            option = str(problem["loc"][0]).replace("_", "-")
            raise UsageError(f"{option}: {problem['msg'].removeprefix('Value error, ')}") from None
