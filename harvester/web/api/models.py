"""What the API takes and gives, as its OpenAPI description shows it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from citation_styles.formats import FORMATS
from citation_styles.parser.references import MAX_LENGTH
from harvester.web.filters import Filters

MAX_LIMIT = 500

FormatName = Literal[*FORMATS]  # type: ignore[valid-type]
ReferenceText = Annotated[str, Field(min_length=1, max_length=MAX_LENGTH)]


class CslItem(BaseModel):
    """A record as CSL-JSON. Any further variable of CSL may be present."""

    model_config = ConfigDict(extra="allow")

    id: str
    type: str
    custom: dict[str, Any] = Field(description="Always `raw` and `confidence`.")


class ListFilters(Filters):
    limit: int = Field(default=25, ge=0, le=MAX_LIMIT)


class ExportFilters(Filters):
    format: FormatName = "csl-json"


class FacetValue(BaseModel):
    value: bool | int | str | None
    works: int


class WorkList(BaseModel):
    total: int
    offset: int
    works: list[CslItem]
    facets: dict[str, list[FacetValue]] = Field(description="Counts of all works found.")


class Reference(BaseModel):
    label: str = Field(description="As printed, such as 12.")
    record: CslItem
    sentences: list[str] = Field(description="Those that cite it.")
    work_id: str | None = Field(description="The work in the catalogue that it refers to.")


class Citation(BaseModel):
    record: CslItem = Field(description="The citing work.")
    sentences: list[str] = Field(description="Those in which it cites this one.")


class SimilarWork(BaseModel):
    record: CslItem
    score: float = Field(description="Above 0, and up to 1.")


class ParseRequest(BaseModel):
    text: ReferenceText


class Problem(BaseModel):
    detail: str
