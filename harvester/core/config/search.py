"""The [search] table."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from harvester.core.config.section import Section

_Weight = Annotated[float, Field(ge=0, le=1000)]


class SearchConfig(Section):
    """How much a term counts towards similarity in each field. Only the ratios matter."""

    keywords_weight: _Weight = 0.5
    title_weight: _Weight = 0.3
    abstract_weight: _Weight = 0.2

    @property
    def field_weights(self) -> dict[str, float]:
        return {
            "keywords": self.keywords_weight,
            "title": self.title_weight,
            "abstract": self.abstract_weight,
        }

    @model_validator(mode="after")
    def _some_field_counts(self) -> Self:
        if not any(self.field_weights.values()):
            raise ValueError("at least one weight must be above 0")
        return self
