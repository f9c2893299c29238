"""The first page."""

from datetime import UTC, datetime, timedelta

from fastapi import APIRouter, Request, Response

from harvester.catalogue.query.directories import cohorts, sources
from harvester.catalogue.query.overview import totals
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.runs import PastRun, recent_runs
from harvester.web import charts
from harvester.web.rendering import render
from harvester.web.services import Shared

router = APIRouter()

_RUNS_SHOWN = 6
_NIGHT_IS_NEWS_FOR = timedelta(days=1)


@router.api_route("/", methods=["GET", "HEAD"])
def overview(request: Request, services: Shared) -> Response:
    catalogue = services.catalogue
    groups, runs = cohorts(catalogue), recent_runs(catalogue, _RUNS_SHOWN)
    return render(
        request,
        "overview.html",
        totals=totals(catalogue),
        run=_main_run(catalogue, runs),
        runs=runs,
        years=charts.year_chart(groups, datetime.now(UTC).year),
        types=charts.type_chart(groups),
        sites=charts.site_chart(sources(catalogue)),
    )


def _main_run(catalogue: Catalogue, runs: list[PastRun]) -> PastRun | None:
    """A night, rather than one of the harvests within it or a small one made by hand since."""
    for night in recent_runs(catalogue, 1, "nightly"):
        if runs[0].started - night.started < _NIGHT_IS_NEWS_FOR:
            return night
    return runs[0] if runs else None
