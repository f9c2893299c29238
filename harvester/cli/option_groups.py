"""Options that a command takes as one parameter. Typer has no such thing."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer


class OptionGroup:
    """A dataclass whose fields are options. In the help they follow the command's own."""


def unfold_option_groups(app: typer.Typer) -> None:
    """In every command and subcommand."""
    for info in filter(None, (app.registered_callback, *app.registered_commands)):
        info.callback = info.callback and _unfolded(info.callback)
    for subcommands in filter(None, (info.typer_instance for info in app.registered_groups)):
        unfold_option_groups(subcommands)


def _unfolded(command: Callable[..., None]) -> Callable[..., None]:
    parameters = inspect.signature(command).parameters
    groups = {name: p.annotation for name, p in parameters.items() if _is_group(p.annotation)}
    options = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{option: values.pop(option) for option in options[name]})
        command(**values)

    flat = [parameter for name, parameter in parameters.items() if name not in groups]
    flat += [option for some in options.values() for option in some.values()]
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run if groups else command


def _is_group(annotation: object) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, OptionGroup)
