"""The [pages] table."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator

from harvester.config.section import ConfigPath, Section

if TYPE_CHECKING:
    from extractor.pages import PageOptions


def _valid_selector(selector: str) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(selector)
    except SelectolaxError:
        raise ValueError(f"{selector!r} is not a CSS selector") from None
    return selector


Selector = Annotated[str, AfterValidator(_valid_selector)]


class RuleConfig(Section):
    url: str
    take: Literal["auto", "always", "never"] = "auto"
    entries: Selector = ""
    within: Selector = ""
    skip: Selector = ""


class PagesConfig(Section):
    keep: frozenset[Literal["talk", "poster", "patent", "software", "supervised"]] = frozenset()
    keywords: tuple[ConfigPath, ...] = ()
    rules: tuple[RuleConfig, ...] = ()

    def options(self, styles: tuple[Any, ...] = ()) -> "PageOptions":
        """`styles` are the user's citation styles, as `load_styles` gives them."""
        from extractor.pages import PageOptions, PageRule

        rules = tuple(
            PageRule(pattern=rule.url, **rule.model_dump(exclude={"url"})) for rule in self.rules
        )
        return PageOptions(rules=rules, keyword_files=self.keywords, keep=self.keep, styles=styles)
