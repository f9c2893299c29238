"""The `harvester` executable. Each module in `commands` is the command of that name.

Command modules import what is slow inside their function, so that `--help` stays quick.
"""

import importlib
import os
import pkgutil
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from harvester import __version__
from harvester.cli import commands
from harvester.cli.option_groups import unfold_option_groups
from harvester.cli.output import report_error
from harvester.core.cycle_collector import collect_rarely
from harvester.core.errors import HarvesterError, explain


def command_names() -> list[str]:
    return list(_modules())


def _modules() -> dict[str, str]:
    """By command. `import` is in `import_`, since it is a keyword; a hyphen is an underscore."""
    names = (module.name for module in pkgutil.iter_modules(commands.__path__))
    return {name.rstrip("_").replace("_", "-"): name for name in names}


def build_app(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_harvester)
    modules = _modules()
    for name in names:
        module = importlib.import_module(f"{commands.__name__}.{modules[name]}")
        if isinstance(module.command, typer.Typer):
            summary = (module.command.info.help or "").partition("\n")[0]
            app.add_typer(module.command, name=name, short_help=summary)
        else:
            # Given outright, the first line is wrapped in the list of commands instead of cut off.
            summary = (module.command.__doc__ or "").partition("\n")[0]
            app.command(name, short_help=summary)(module.command)
    unfold_option_groups(app)
    return app


def main() -> None:
    collect_rarely()
    names = command_names()
    chosen = [name for name in names if name in sys.argv[1:2]]
    try:
        try:
            build_app(chosen or names)(prog_name="harvester")
        finally:
            # Left to Python's exit, a full disk would be noticed too late to be reported.
            sys.stdout.flush()
    except HarvesterError as error:
        report_error(str(error))
        sys.exit(error.exit_status)
    except BrokenPipeError:
        _abandon_output()  # The reader, such as `head`, has seen enough.
    except OSError as error:
        _abandon_output()
        report_error(explain(error))
        sys.exit(1)


def _abandon_output() -> None:
    """Keep Python from trying once more, at its exit, to write what is left."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"harvester {__version__}")
        raise typer.Exit


def _harvester(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find a university's publication lists and turn them into a catalogue.

    \b
    Example:
      harvester crawl example.edu
      harvester export --format bibtex
    """
