"""What the user can decide about reading pages."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from citation_styles import Style


@dataclass(frozen=True, slots=True, kw_only=True)
class PageRule:
    """For pages whose URL matches `pattern`, in which `*` stands for any text.

    `take` overrules what keywords say about the page. The rest are CSS selectors: for the
    entries themselves, for the part of the page to read, and for parts to pass over.
    """

    pattern: str
    take: Literal["auto", "always", "never"] = "auto"
    entries: str = ""
    within: str = ""
    skip: str = ""

    def matches(self, url: str) -> bool:
        without_scheme = url.partition("://")[2]
        return fnmatchcase(url, self.pattern) or fnmatchcase(without_scheme, self.pattern)


@dataclass(frozen=True, slots=True, kw_only=True)
class PageOptions:
    """`keep` names the kinds of entry to give out besides publications."""

    rules: tuple[PageRule, ...] = ()
    keyword_files: tuple[Path, ...] = ()
    keep: frozenset[str] = frozenset()
    styles: tuple[Style, ...] = ()
    explain: bool = False

    def wants(self, kind: str) -> bool:
        """`kind` is empty for a publication."""
        return not kind or kind in self.keep

    def rule_for(self, url: str) -> PageRule | None:
        return next((rule for rule in self.rules if rule.matches(url)), None)


DEFAULT_OPTIONS = PageOptions()
