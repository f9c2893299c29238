from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.options import Common
from harvester.cli.output import print_json, print_text

if TYPE_CHECKING:
    from harvester.catalogue.store.ledger import LedgerEntry

command = typer.Typer()

TargetOption = Annotated[str, typer.Option(metavar="NAME", help="Only this target.")]


@command.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    common: Common,
    unknown: Annotated[
        bool, typer.Option("--unknown", help="Only those whose outcome is unknown.")
    ] = False,
    target: TargetOption = "",
) -> None:
    """List what was sent, or settle an unknown outcome.

    \b
    Example:
      harvester deliveries --unknown
      harvester deliveries settle 3fa9c1d2e07b --stored
    """
    if context.invoked_subcommand:
        if common.db or common.config_file or target:
            context.fail(f"put the options after `{context.invoked_subcommand}`")
        return
    from harvester.catalogue.schema.ledger import DeliveryState
    from harvester.delivery.changes import ledger_with_changes

    with common.open_catalogue() as catalogue:
        listed = [
            (entry, change)
            for entry, change in ledger_with_changes(catalogue, common.config)
            if target in ("", entry.target)
            and (entry.state is DeliveryState.UNKNOWN or not unknown)
        ]
    for entry, change in listed:
        _print(entry, change, common)
    if not listed:
        common.remark("No such deliveries." if unknown or target else "Nothing has been sent yet.")


@command.command()
def settle(
    common: Common,
    work_id: Annotated[str, typer.Argument(metavar="ID", help="The work, as the ledger lists it.")],
    stored: Annotated[
        bool,
        typer.Option(
            "--stored/--not-stored", help="What you found. If not stored, it is sent again."
        ),
    ],
    target: TargetOption = "",
    remote_id: Annotated[str, typer.Option(metavar="ID", help="Its id in the archive.")] = "",
    again: Annotated[
        bool, typer.Option("--again", help="With --not-stored: although it has a receipt.")
    ] = False,
) -> None:
    """Say whether the archive has a deposit, after looking for it there.

    \b
    Example:
      harvester deliveries settle 3fa9c1d2e07b --stored --remote-id 4711
    """
    from harvester.delivery import settling

    with common.open_catalogue() as catalogue:
        entry = settling.settle(
            catalogue, work_id, stored=stored, target=target, remote_id=remote_id, again=again
        )
    _print(entry, "", common)


def _print(entry: "LedgerEntry", change: str, common: Common) -> None:
    from harvester.delivery.report import describe

    if common.wants_json:
        names = ("work_id", "target", "follow_up", "state", "remote_id", "url", "reason", "files")
        time = entry.time.isoformat(timespec="seconds")
        shown = {"time": time, "description": describe(entry), "changed": change}
        print_json({name: getattr(entry, name) for name in names} | shown)
        return
    state = f"{entry.time:%Y-%m-%d}  {entry.target}  {entry.state:<9}"
    print_text(f"{entry.work_id}  {state}  {describe(entry)}")
    for detail in (entry.url or entry.remote_id, entry.reason, change and f"since then: {change}"):
        if detail:
            print_text(f"    {detail}")
