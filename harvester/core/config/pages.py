"""The [pages] table."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator

from harvester.core.config.section import ConfigPath, Section

if TYPE_CHECKING:
    from citation_styles import Style
    from extractor.pages import PageOptions


def _valid_selector(selector: str) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(selector or "*")
    except SelectolaxError:
        raise ValueError(f"{selector!r} is not a CSS selector") from None
    return selector


def _valid_keyword_file(path: Path) -> Path:
    from extractor.pages.keywords import read_keyword_file

    read_keyword_file(path)
    return path


Selector = Annotated[str, AfterValidator(_valid_selector)]
KeywordFile = Annotated[ConfigPath, AfterValidator(_valid_keyword_file)]


class RuleConfig(Section):
    url: str
    take: Literal["auto", "always", "never"] = "auto"
    entries: Selector = ""
    within: Selector = ""
    skip: Selector = ""


class PagesConfig(Section):
    keep: frozenset[Literal["talk", "poster", "patent", "software", "supervised"]] = frozenset()
    keywords: tuple[KeywordFile, ...] = ()
    rules: tuple[RuleConfig, ...] = ()

    def options(self, styles: Sequence["Style"] = ()) -> "PageOptions":
        """`styles` are the user's citation styles, as `load_styles` gives them."""
        from extractor.pages import PageOptions, PageRule

        rules = tuple(
            PageRule(pattern=rule.url, **rule.model_dump(exclude={"url"})) for rule in self.rules
        )
        return PageOptions(
            rules=rules, keyword_files=self.keywords, keep=self.keep, styles=tuple(styles)
        )
