"""Reading harvester.toml, and saying what is wrong with it."""

import difflib
import os
import re
import tomllib
import typing
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from citation_styles.text.decoding import decode_text
from harvester.core.config import find_config_file
from harvester.core.config.model import Config
from harvester.core.config.section import locate
from harvester.core.errors import UsageError

_IN_TOML_TERMS = {
    "missing": "this key is required",
    "tuple_type": "expected a list in square brackets (for tables: [[name]])",
    "list_type": "expected a list in square brackets (for tables: [[name]])",
    "model_type": "expected a table, with its name in [brackets] on a line of its own",
    "union_tag_not_found": 'this table needs a type, as in type = "bagit"',
    "string_type": "expected text in quotation marks",
}
_SLIPS = {
    r"[\u00a0\u202f]": "the line has a no-break space; type it anew",
    r"^[^\"']*[“”„‘’‚]": 'use plain quotation marks, as in "text"',
    r'"[^"]*\\': "a text with a backslash needs 'single' quotation marks",
    r"=\s*\d+,\d": "write a number with a point, as in 0.5",
    r"(?i)=\s*(true|false|yes|no|ja|nein)\s*$": "write true or false, in small letters",
    r"=\s*\[?\s*[^\W\d]": 'put text in quotation marks, as in "text"',
}


def read_config(path: Path | None, db: str | None) -> Config:
    path = find_config_file(path)
    values = _read_toml(path) if path else {}
    folder = path.absolute().parent if path else Path.cwd()
    if "folder" in values:
        raise UsageError(f"{path}: folder: unknown key")
    for key in ("db", "files"):
        if isinstance(values.get(key), str):
            values[key] = locate(values[key], folder)
    if chosen := db or os.environ.get("HARVESTER_DB"):
        values["db"] = locate(chosen, Path.cwd())
    values.setdefault("db", str(folder / "catalogue.db"))
    try:
        return Config.model_validate(values | {"folder": folder}, context={"folder": folder})
    except ValidationError as error:
        problems = "; ".join(_describe(problem) for problem in error.errors())
        raise UsageError(f"{path}: {problems}") from None


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        text = decode_text(path.read_bytes())
        return tomllib.loads(text)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: not valid TOML: {error}{_likely_cause(text, error)}") from None


def _likely_cause(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The line itself is not shown, since it may hold a password."""
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    return next((f"; {cause}" for sign, cause in _SLIPS.items() if re.search(sign, line)), "")


def _describe(problem: ErrorDetails) -> str:
    key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    if problem["type"] == "union_tag_invalid":
        return f"{key}.type: choose one of {problem['ctx']['expected_tags']}"
    if problem["type"] in _IN_TOML_TERMS:
        return f"{key}: {_IN_TOML_TERMS[problem['type']]}"
    if problem["type"] != "extra_forbidden":
        return f"{key}: {problem['msg'].removeprefix('Value error, ')}"
    return f"{key}: unknown key{_suggestion(problem['loc'])}"


def _suggestion(location: Sequence[str | int]) -> str:
    *tables, name = (part for part in location if isinstance(part, str))
    # Of keys with one name, that in the same table is the one meant.
    known = sorted(set(setting_names()), key=lambda key: key.split(".")[:-1] == tables)
    by_name = {key.rpartition(".")[2]: key for key in known}
    close = difflib.get_close_matches(name.lower(), by_name, n=1, cutoff=0.7)
    return f"; did you mean {by_name[close[0]]}?" if close else ""


def setting_names(model: type[BaseModel] = Config, prefix: str = "") -> Iterator[str]:
    """Every dotted key that harvester.toml may hold, tables included."""
    for name, field in model.model_fields.items():
        if not field.exclude:
            key = prefix + (field.alias or name)
            yield key
            for section in _sections_in(field.annotation):
                yield from setting_names(section, f"{key}.")


def _sections_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _sections_in(argument)
