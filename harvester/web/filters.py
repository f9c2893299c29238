"""The query parameters that select works, alike for pages, exports and the API."""

from datetime import MAXYEAR, MINYEAR, UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from harvester.catalogue.query.browsing import Order, Search
from harvester.catalogue.query.search import MAX_QUERY_LENGTH
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.schema.works import WorkStatus
from harvester.core.config.model import Config
from harvester.web.addresses import name_key_of

MAX_OFFSET = 10**9


def _iso_time(text: str) -> datetime:
    """Pydantic itself would take 2024 or 20240131 for seconds since 1970."""
    time = datetime.fromisoformat(text)
    if time.year in (MINYEAR, MAXYEAR):  # These may not exist in another time zone.
        raise ValueError("out of range")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


_Year = Annotated[int, Field(ge=0, le=9999)]
_Time = Annotated[datetime, BeforeValidator(_iso_time)]
_Id = Annotated[str, Field(pattern=r"^[0-9A-Za-z]{1,16}$")]


class Filters(BaseModel):
    q: str = Field(
        default="",
        max_length=MAX_QUERY_LENGTH,
        description="Words that must all stand in title, authors, keywords or abstract.",
    )
    status: Literal["new", "approved", "rejected", "foreign"] | None = Field(
        default=None,
        description="By default, new and approved. Foreign: plainly not ours.",
    )
    year: _Year | None = None
    first_year: _Year | None = None
    last_year: _Year | None = None
    type: str = Field(default="", pattern=r"^[a-z_-]{0,32}$", description="A CSL type.")
    author: str = Field(default="", max_length=200, description="A family name or a whole name.")
    person: str = Field(default="", max_length=200, description="As in the address /authors/….")
    unit: str = Field(default="", max_length=300, description="As /units lists it.")
    site: str = Field(default="", max_length=300, description="The host on which it was seen.")
    page: str = Field(default="", max_length=8000, description="The URL of a publication list.")
    source: SightingKind | None = Field(default=None, description="Its best kind of sighting.")
    held: bool | None = Field(default=None, description="Whether the archive system has it.")
    sent: bool | None = Field(default=None, description="Whether it has been delivered.")
    has_file: bool | None = None
    confident: bool | None = Field(
        default=None, description="Whether its confidence reaches `delivery.min_confidence`."
    )
    since: _Time | None = Field(default=None, description="Changed at or after this time.")
    added_since: _Time | None = Field(default=None, description="Created at or after this time.")
    added_until: _Time | None = Field(default=None, description="Created up to this time.")
    id: list[_Id] = Field(default=[], description="Only these works.")
    order: Order = Field(default=Order.RELEVANCE, description="Without `q`, relevance is year.")
    offset: int = Field(default=0, ge=0, le=MAX_OFFSET)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_inputs(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value not in ("", [""])}

    def to_search(self, config: Config) -> Search:
        is_name = "," in self.person
        selection = Selection(
            statuses=[WorkStatus(self.status)] if self.status else Selection.statuses,
            ids=self.id or None,
            first_year=self.first_year if self.year is None else self.year,
            last_year=self.last_year if self.year is None else self.year,
            author=self.author,
            person="" if is_name else self.person,
            unit=self.unit,
            page=self.page,
            since=self.since,
            created_since=self.added_since,
            type=self.type,
            source=self.source or "",
            held=self.held,
            has_file=self.has_file,
        )
        return Search(
            selection=selection,
            text=self.q.strip(),
            name_key=name_key_of(self.person) if is_name else "",
            site=self.site.lower(),
            sent=self.sent,
            created_until=self.added_until,
            confident=self.confident,
            min_confidence=config.delivery.min_confidence,
            order=self.order,
        )
