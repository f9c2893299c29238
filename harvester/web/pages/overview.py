"""The first page."""

from datetime import UTC, datetime, timedelta

from fastapi import APIRouter, Request, Response

from harvester.catalogue.query.directories import cohorts, sources
from harvester.catalogue.query.overview import about_lists, totals
from harvester.catalogue.store.runs import PastRun, recent_runs
from harvester.core.captures import Failure
from harvester.web import charts
from harvester.web.rendering import render
from harvester.web.services import Shared

router = APIRouter()

_RUNS_SHOWN = 6
_RUNS_READ = 60
_NIGHT_IS_NEWS_FOR = timedelta(days=1)


@router.api_route("/", methods=["GET", "HEAD"])
def overview(request: Request, services: Shared) -> Response:
    catalogue = services.catalogue
    groups, runs = cohorts(catalogue), _outermost(recent_runs(catalogue, _RUNS_READ))
    run = _main_run(runs)
    problems = ((run and run.summary) or {}).get("problem_examples", ())
    return render(
        request,
        "overview.html",
        totals=totals(catalogue),
        run=run,
        unread_lists=about_lists(catalogue, (Failure(**problem) for problem in problems)),
        runs=runs[:_RUNS_SHOWN],
        years=charts.year_chart(groups, datetime.now(UTC).year),
        types=charts.type_chart(groups),
        sites=charts.site_chart(sources(catalogue)),
    )


def _outermost(runs: list[PastRun]) -> list[PastRun]:
    """Without the harvests within a night, which the night sums up."""
    nights = [run for run in runs if run.name == "nightly"]

    def is_within(run: PastRun, night: PastRun) -> bool:
        return night.id < run.id and run.started <= (night.finished or night.started)

    return [run for run in runs if not any(is_within(run, night) for night in nights)]


def _main_run(runs: list[PastRun]) -> PastRun | None:
    """A night, rather than a delivery or a small harvest made by hand since."""
    recent = [run for run in runs if runs[0].started - run.started < _NIGHT_IS_NEWS_FOR]
    return min(
        recent, key=lambda run: (run.name != "nightly", run.name == "delivery"), default=None
    )
