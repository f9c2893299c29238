"""The numbers behind the overview's charts, which templates draw as SVG."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from harvester.catalogue.query.directories import Cohort, Source

_YEARS_SHOWN = 30
_BARS_SHOWN = 8


class Bar(NamedTuple):
    """`length` and `held_length` are percentages of the chart's longest bar."""

    value: str | int
    works: int
    held: int
    length: float
    held_length: float


class YearChart(NamedTuple):
    """`others` counts the works that are older than the first bar, or have no year."""

    bars: list[Bar]
    others: int


def year_chart(cohorts: list[Cohort], this_year: int) -> YearChart:
    works, held = _sums(cohorts, "year")
    # One misread year, far in the future, must not push all the others off the chart.
    years = [year for year in works if isinstance(year, int) and year <= this_year + 1]
    last = max(years, default=-1)
    first = min((year for year in years if year > last - _YEARS_SHOWN), default=0)
    bars = _bars([(year, works[year], held[year]) for year in range(first, last + 1)])
    return YearChart(bars, works.total() - sum(bar.works for bar in bars))


def type_chart(cohorts: list[Cohort]) -> list[Bar]:
    works, held = _sums(cohorts, "type")
    return _bars([(name, count, held[name]) for name, count in works.most_common(_BARS_SHOWN)])


def site_chart(sources: list[Source]) -> list[Bar]:
    return _bars([(s.site, s.works, 0) for s in sources[:_BARS_SHOWN] if s.works])


def _sums(cohorts: Iterable[Cohort], name: str) -> tuple[Counter[str | int], Counter[str | int]]:
    works: Counter[str | int] = Counter()
    held: Counter[str | int] = Counter()
    for cohort in cohorts:
        works[getattr(cohort, name)] += cohort.works
        held[getattr(cohort, name)] += cohort.works * cohort.held
    return works, held


def _bars(counts: list[tuple[str | int, int, int]]) -> list[Bar]:
    longest = max((works for _, works, _ in counts), default=1)
    return [
        Bar(value, works, held, round(100 * works / longest, 2), round(100 * held / longest, 2))
        for value, works, held in counts
    ]
