r"""A small grammar for generating labelled text, read from the files in `grammar/`.

name = one | other       a rule; each indented line that follows adds alternatives
name.de = ...            mostly used instead of `name` in a German example
name.abroad = ...        the same for any language but English and German that has no rule
3*text                   an alternative that is three times as likely
<a|b|>                   a choice in place
$name, $$name            a rule or a pool of values; with $$, the same throughout an example
{title:...}              a label; {i:...}, {b:...} and {a:...} are italic, bold and a link,
                         and {h:...} is what the markup calls a title
_  ~  ¶  \x              a space, nothing, a line break, the character x
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

from citation_styles.parser.labels import Label
from training.citations.examples import Piece

_RULE = re.compile(r"^([\w.]+) = (.*(?:\n .*)*)", re.M)
_SYMBOL = re.compile(r"\\.|\$\$?[a-z_]*[a-z]|\{\w+:|\d+\*|[<>|}]|[^\\${}<>|]+")
_EMPHASIS = {"i": "italic", "b": "bold", "a": "link", "h": "title"}
_PLAIN = str.maketrans({"_": " ", "~": None})
_OWN_LANGUAGE = 0.85
_AT_HOME = ("en", "de")


class Call(NamedTuple):
    name: str
    sticky: bool


class Marked(NamedTuple):
    mark: str
    choice: "Choice"


Choice = list[list["str | Call | Marked | Choice"]]


@dataclass
class Context:
    """The state of one example."""

    random: Random
    language: str
    remembered: dict[str, list[Piece]] = field(default_factory=dict)


Pool = Callable[[Context], str]


class Grammar:
    """Names that no rule in `folder` defines are looked up in `pools`."""

    def __init__(self, folder: Path) -> None:
        self.pools: dict[str, Pool] = {}
        self._rules: dict[str, Choice] = {}
        for path in sorted(folder.glob("*.txt")):
            for name, body in _RULE.findall(path.read_text("utf-8")):
                self._rules[name] = _parse(_symbols(body))

    def text(self, name: str, context: Context) -> str:
        return "".join(piece.text for piece in self.expand(name, context))

    def expand(self, name: str, context: Context) -> list[Piece]:
        local = f"{name}.{context.language}"
        if local not in self._rules and context.language not in _AT_HOME:
            local = f"{name}.abroad"
        is_only = name not in self._rules and name not in self.pools
        if local in self._rules and (is_only or context.random.random() < _OWN_LANGUAGE):
            name = local
        if name in self._rules:
            return self._choose(self._rules[name], context)
        return [Piece(self.pools[name](context))]

    def _choose(self, choice: Choice, context: Context) -> list[Piece]:
        pieces: list[Piece] = []
        for node in context.random.choice(choice):
            if isinstance(node, str):
                pieces.append(Piece(node))
            elif isinstance(node, Call):
                pieces += self._call(node, context)
            elif isinstance(node, Marked):
                pieces += _marked(node.mark, self._choose(node.choice, context))
            else:
                pieces += self._choose(node, context)
        return pieces

    def _call(self, call: Call, context: Context) -> list[Piece]:
        if not call.sticky:
            return self.expand(call.name, context)
        if call.name not in context.remembered:
            context.remembered[call.name] = self.expand(call.name, context)
        return context.remembered[call.name]


def _marked(mark: str, pieces: list[Piece]) -> list[Piece]:
    if mark in _EMPHASIS:
        return [Piece(text, label, (*kinds, _EMPHASIS[mark])) for text, label, kinds, _ in pieces]
    label = Label(mark)
    return [Piece(text, label, kinds) for text, _, kinds, _ in pieces]


def _symbols(body: str) -> Iterator[str]:
    """Spaces around a rule's own alternatives are layout; within brackets they are text."""
    depth = 0
    for part in re.split(r"( \| |\n +)", body):
        is_separator = not depth and part.strip() in ("|", "")
        for symbol in ["|"] if is_separator else _SYMBOL.findall(part):
            depth += (symbol[0] in "<{") - (symbol[0] in ">}")
            yield symbol


def _parse(symbols: Iterator[str]) -> Choice:
    choice: Choice = [[]]
    for symbol in symbols:
        if symbol in ">}":
            break
        if symbol == "|":
            choice.append([])
        elif symbol == "<":
            choice[-1].append(_parse(symbols))
        elif symbol[0] == "{":
            choice[-1].append(Marked(symbol[1:-1], _parse(symbols)))
        elif symbol[0] == "$":
            choice[-1].append(Call(symbol.lstrip("$"), symbol[1] == "$"))
        elif re.fullmatch(r"\d+\*", symbol) and not choice[-1]:
            choice += [choice[-1]] * (int(symbol[:-1]) - 1)
        else:
            choice[-1].append(symbol[1] if symbol[0] == "\\" else symbol.translate(_PLAIN))
    return choice
