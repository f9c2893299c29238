"""What a person changed in the form for a record."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from citation_styles import Record
from harvester.catalogue.review.corrections import (
    CORRECTABLE_FIELDS,
    FieldError,
    check_date,
    field_text,
    field_values,
)

# The form carries each field twice: as typed, and under this prefix as it was first shown.
_SHOWN = "shown-"


@dataclass
class CorrectionForm:
    typed: dict[str, str]
    shown: dict[str, str]

    @classmethod
    def of_record(cls, record: Record) -> Self:
        texts = {name: field_text(record, name) for name in CORRECTABLE_FIELDS}
        return cls(texts, dict(texts))

    @classmethod
    def as_sent(cls, form: Mapping[str, Any]) -> Self:
        shown = {name: str(form.get(_SHOWN + name, "")) for name in CORRECTABLE_FIELDS}
        return cls({name: str(form.get(name, text)) for name, text in shown.items()}, shown)

    @property
    def changed(self) -> list[str]:
        """Only these become a correction; the other fields go on following the harvests."""
        return [name for name in self.typed if self.typed[name].split() != self.shown[name].split()]

    def read(self, record: Record) -> tuple[dict[str, Any], list[str]]:
        """The record's new values, and the names of the fields whose text is not valid."""
        values: dict[str, Any] = {}
        invalid = [] if self.typed["title"].strip() else ["title"]
        for name in self.changed:
            try:
                values |= field_values({name: self.typed[name]})
            except FieldError:
                invalid.append(name)
        try:
            check_date(replace(record, **values), values)
        except FieldError as error:
            invalid.append(error.name)
        return values, invalid

    def rebased_on(self, record: Record) -> tuple[Self, list[str]]:
        """The person's changes over a newer record, and the fields that differ in that record."""
        newer = self.of_record(record)
        moved = type(self)(newer.shown, self.shown).changed
        newer.typed |= {name: self.typed[name] for name in self.changed}
        return newer, moved
