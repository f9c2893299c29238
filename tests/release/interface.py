"""All that programs may rely on, one promise a line.

`python -m tests.release.interface` adds what is new to interface.txt, and never removes a line.
"""

import dataclasses
import importlib
import inspect
import tempfile
from contextlib import closing
from pathlib import Path

import typer
from fastapi.routing import iter_route_contexts

from harvester.catalogue.store.database import Catalogue
from harvester.cli import build_app, command_names
from harvester.core.config.loading import setting_names
from harvester.core.config.model import Config
from harvester.web.app import create_app
from harvester.web.services import Services

PINNED = Path(__file__).with_name("interface.txt")
PUBLIC_MODULES = ("citation_styles", "citation_styles.formats", "extractor", "harvester")
# Only to be passed from one function to another.
OPAQUE = ("Style",)


def commands(group=None, prefix="harvester"):
    """Each command's full name, with the command."""
    group = group or typer.main.get_command(build_app(command_names()))
    for name, command in group.commands.items():
        yield f"{prefix} {name}", command
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")


def options(command):
    return [flag for parameter in command.params for flag in parameter.opts if flag.startswith("-")]


def _command_line():
    for name, command in commands():
        yield name
        yield from (f"{name} {flag}" for flag in options(command))
        arguments = [p for p in command.params if not p.opts[0].startswith("-")]
        yield from (f"{name} <argument {number}>" for number, _ in enumerate(arguments, 1))


def _parameters(name, function):
    yield f"{name}()"
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"position {position}"
        need = "required" if parameter.default is parameter.empty else "optional"
        if parameter.name != "self":
            yield f"{name}({parameter.name}): {place}, {need}"


def _members(name, cls):
    fields = (
        [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    for member in {*fields, *vars(cls)}:
        value = getattr(cls, member, None)
        if member == "__init__" and not fields:
            yield from _parameters(name, value)
        elif not member.startswith("_"):
            full_name = f"{name}.{member}"
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            yield from _parameters(full_name, value) if is_method else [full_name]


def _python():
    for module_name in PUBLIC_MODULES:
        module = importlib.import_module(module_name)
        for member in module.__all__:
            name, value = f"{module_name}.{member}", getattr(module, member)
            yield from _parameters(name, value) if inspect.isfunction(value) else [name]
            if inspect.isclass(value) and member not in OPAQUE:
                yield from _members(name, value)


def _routes():
    with tempfile.TemporaryDirectory() as folder:
        config = Config(db=f"{folder}/catalogue.db")
        with (
            Catalogue.open(config.db, create=True) as catalogue,
            closing(Services(catalogue, config)) as services,
        ):
            for route in iter_route_contexts(create_app(services).routes):
                yield from (f"{method} {route.path}" for method in route.methods or ())


def _spiders():
    from scrapy.settings import Settings
    from scrapy.spiderloader import SpiderLoader

    loader = SpiderLoader(Settings({"SPIDER_MODULES": ["harvester.spiders"]}))
    for name in loader.list():
        for argument in loader.load(name).argument_names():
            yield f"scrapy crawl {name} -a {argument}"


def present_interface():
    settings = (f"harvester.toml {name}" for name in setting_names())
    return {*_command_line(), *_spiders(), *settings, *_python(), *_routes()}


def pinned_interface():
    return set(PINNED.read_text().splitlines())


if __name__ == "__main__":
    PINNED.write_text(
        "".join(f"{line}\n" for line in sorted(pinned_interface() | present_interface()))
    )
