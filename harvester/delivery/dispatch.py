"""One night's delivery."""

from contextlib import nullcontext
from itertools import chain

from harvester.catalogue.merging.refresh import update_people
from harvester.catalogue.people.staff_file import configured_staff
from harvester.catalogue.query.units import is_unit
from harvester.catalogue.query.works import iter_works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.ledger import delivery_lock, entries_by_work
from harvester.core.config.model import Config
from harvester.core.errors import UsageError
from harvester.core.phrases import short_reference
from harvester.delivery.changes import warn_of_changes
from harvester.delivery.courier import Courier
from harvester.delivery.policy import Policy
from harvester.delivery.publication_types import check_site_types
from harvester.delivery.report import DeliveryReport, Waiting
from harvester.delivery.targets import configured_targets
from harvester.delivery.targets.folder import FolderTarget
from harvester.sources.reparse import check_outdated_licences


def check_delivery(config: Config, *, servers: bool = True) -> None:
    """Raise UsageError if [delivery] cannot work. Nothing is contacted or written.

    Without `servers`, no secret is needed.
    """
    configured_staff(config.delivery)
    check_site_types(config.delivery.types)
    for number, target in enumerate(configured_targets(config), start=1):
        try:
            if servers or isinstance(target, FolderTarget):
                target.check()
        except UsageError as error:
            raise UsageError(f"delivery.targets.{number}.{error}") from None


def check_target_names(catalogue: Catalogue, config: Config) -> None:
    """Raise UsageError if a target may have been renamed, since it would get everything again."""
    entries = chain.from_iterable(entries_by_work(catalogue).values())
    served = {entry.target for entry in entries if entry.may_be_stored}
    configured = {target.name for target in configured_targets(config)}
    left = sorted(served - configured - set(config.delivery.retired_targets))
    if left and (new := sorted(configured - served)):
        raise UsageError(
            f'delivery.targets: works have gone to "{left[0]}", which is no longer configured, '
            f'and "{new[0]}" would get them again. If both are one archive, give the target '
            f'name = "{left[0]}". If it should get them, add "{left[0]}" to the list '
            "retired_targets under [delivery]"
        )


def deliver(catalogue: Catalogue, config: Config, *, dry_run: bool = False) -> DeliveryReport:
    """Send each target what it lacks. The archive's holdings must have been read just before.

    Raises CatalogueError if another process is delivering.
    """
    check_delivery(config)
    check_target_names(catalogue, config)
    with nullcontext() if dry_run else delivery_lock(catalogue):
        check_outdated_licences(catalogue, config)
        update_people(catalogue, config.delivery, may_clear=True)
        policy = Policy(catalogue, config, dry_run)
        report = DeliveryReport(
            dry_run, warnings=[*(policy.staff.problems if policy.staff else ())]
        )
        couriers = [Courier(catalogue, policy, target, report) for target in policy.targets]
        for courier in couriers:
            courier.settle_open_entries()
        policy.read_ledger()
        due = _sort_out(catalogue, policy, report)
        report.warnings += _unknown_units(catalogue, config)
        report.warnings += warn_of_changes(catalogue, policy, remember=not dry_run)
        for courier in couriers:
            report.targets.append(courier.run(due[courier.name], config.delivery.max_per_night))
        return report


def _unknown_units(catalogue: Catalogue, config: Config) -> list[str]:
    return [
        f"{target.name}: units: there is no unit {unit}; see 'harvester people units'"
        for target in config.delivery.targets
        for unit in getattr(target, "units", ())
        if not is_unit(catalogue, unit)
    ]


def _sort_out(catalogue: Catalogue, policy: Policy, report: DeliveryReport) -> dict[str, list[str]]:
    """The ids due at each target. What is held or waits goes into the report."""
    due: dict[str, list[str]] = {target.name: [] for target in policy.targets}
    for work in iter_works(catalogue):
        ruling = policy.rule(work)
        for target in ruling.due:
            due[target.name].append(work.id)
        if ruling.wait:
            report.waiting.append(Waiting(work.id, short_reference(work.record), ruling.wait))
        was_sent = any(entry.may_be_stored for entry in policy.ledger.get(work.id, ()))
        report.already_held += work.held and work.source.is_harvested and not was_sent
    return due
