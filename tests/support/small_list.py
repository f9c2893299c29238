"""A short, plain publication list, for tests that are not about reading lists."""

from html import escape
from typing import NamedTuple


class Entry(NamedTuple):
    authors: str
    year: int
    title: str
    source: str

    def __str__(self):
        return f"{self.authors} ({self.year}). {self.title}. {self.source}."


ENTRIES = [
    Entry(
        "Brühlmann, J., & Oltrogge, A.",
        2021,
        "Deichbau und Sturmfluten an der Unterelbe",
        "Küstenforschung, 7(2), 11-29",
    ),
    Entry(
        "Oltrogge, A.",
        2019,
        "Salt marsh growth under rising seas",
        "Journal of Tidal Ecology, 3(1), 1-9",
    ),
    Entry(
        "Vasseur, T., & Brühlmann, J.",
        2018,
        "Sediment budgets of three barrier islands",
        "Coastal Research Letters, 12(4), 201-215",
    ),
    Entry(
        "Brühlmann, J.",
        2016,
        "Sieltore als technische Denkmale",
        "Zeitschrift für Wasserbau, 44(1), 30-41",
    ),
    Entry(
        "Oltrogge, A., & Kettenbach, M.",
        2023,
        "Counting wading birds from the air",
        "Journal of Tidal Ecology, 7(3), 88-97",
    ),
    Entry(
        "Brühlmann, J.", 2024, "Warften der Halligen im Luftbild", "Küstenforschung, 10(1), 5-19"
    ),
    Entry(
        "Kettenbach, M.",
        2025,
        "Freshwater lenses beneath young dunes",
        "Coastal Research Letters, 19(2), 40-52",
    ),
]


def publication_page(entries):
    items = "".join(f"<li>{escape(str(entry))}</li>" for entry in entries)
    return (
        f'<meta charset="utf-8"><title>Publikationen</title><h1>Publikationen</h1><ul>{items}</ul>'
    )
