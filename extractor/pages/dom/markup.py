"""What an element's tag, class and style say about its looks and its role."""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main menu nav ol p pre
    section summary table tbody td textarea tfoot th thead tr ul""".split()  # noqa: SIM905
)
UNSEEN_TAGS = frozenset(
    """annotation annotation-xml audio canvas head iframe map noembed noframes rp rt script select
    style svg template title video""".split()  # noqa: SIM905
)
HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}

_ITALIC_TAGS = frozenset({"i", "em"})
_BOLD_TAGS = frozenset({"b", "strong", "u"})
_CHROME_TAGS = frozenset({"nav", "footer"})
_ROLES = [
    (role, re.compile(rf"(?<![a-z])(?:{names})(?![a-z])"))
    for role, names in (
        ("abstract", r"(?:pub|paper)?abstract|abs|resumo|zusammenfassung"),
        ("bibtex", r"bib(?:tex)?(?![-_])"),
        ("noise", r"badges?|tags?|chips?|keywords?|abbr|pub[-_]type|altmetric|tooltiptext|awards?"),
        ("venue", r"(?:pub|paper)?(?:venue|journal)|periodical|booktitle|conf|conference"),
        ("authors", r"(?:pub|paper|co)?authors?|autor(?:en|es)?|auteurs?|creators?|person_name"),
        ("title", r"(?:pub|paper|article)?(?:title|titel|titre|titulo|titolo)|headline"),
        ("date", r"(?:pub)?(?:year|date)|jahr|date-published"),
    )
]
_ICON = re.compile(r"material-(?:icons|symbols)|sr-only|visually-?hidden|screen-reader|katex-html")
_CHROME = re.compile(
    r"(?:^| )(?:(?:site|page|main|top|sub|global)[-_]?)?"
    r"(?:nav(?:bar|igation)?|menu|footer|breadcrumbs?|pagination|comments|toc|cookie\S*)(?: |$)"
)
_FOLDED = re.compile(r"(?:^| )(?:hidden|hide|collapse|d-none|noshow|modal)(?: |$)")
_DIGITS = re.compile(r"\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STYLE_ITALIC = re.compile(r"(?<!-)font-style\s*:\s*(?:italic|oblique)")
_STYLE_BOLD = re.compile(r"(?<!-)font-weight\s*:\s*(?:bold|[6-9]00)")
_STYLE_HIDDEN = re.compile(r"display\s*:\s*none")
_STYLE_BLOCK = re.compile(r"display\s*:\s*block")
_CLASS_SELECTOR = re.compile(r"\s*(?:span|p|div)?\.([\w-]+)\s*")
_MAX_STYLE_CHARACTERS = 100_000


class Look(NamedTuple):
    italic: bool = False
    bold: bool = False
    block: bool = False
    folded: bool = False
    chrome: bool = False
    icon: bool = False
    role: str = ""


@lru_cache(maxsize=4096)
def look_of(tag: str, names: str, style: str) -> Look:
    """`names` are the element's classes and its `role` and `itemprop`."""
    names = _CAMEL_HUMP.sub("-", names).lower()
    style = style.lower()
    return Look(
        italic=tag in _ITALIC_TAGS or bool(_STYLE_ITALIC.search(style)) or "italic" in names,
        bold=tag in _BOLD_TAGS or bool(_STYLE_BOLD.search(style)) or "bold" in names,
        block=tag in BLOCK_TAGS
        or (tag == "span" and bool(_STYLE_BLOCK.search(style) or "csl-entry" in names)),
        folded=bool(_STYLE_HIDDEN.search(style) or _FOLDED.search(names)),
        chrome=tag in _CHROME_TAGS or (tag != "body" and bool(_CHROME.search(names))),
        icon=tag not in BLOCK_TAGS and bool(_ICON.search(names)),
        role=_role_of(names if tag == "abbr" else f"{names} {tag}"),
    )


@lru_cache(maxsize=4096)
def shape_of(tag: str, classes: str) -> str:
    """The tag and its first class, without a serial number."""
    return f"{tag}.{_DIGITS.sub('', ''.join(classes.split()[:1]))}"


def _role_of(names: str) -> str:
    return next((role for role, pattern in _ROLES if pattern.search(names)), "")


def class_styles(tree: LexborHTMLParser) -> dict[str, str]:
    """The page's own style rules for single classes: word processors export emphasis so."""
    sheet = "".join(node.text() for node in tree.tags("style"))[:_MAX_STYLE_CHARACTERS]
    styles: dict[str, str] = {}
    for rule in sheet.split("}"):
        selectors, _, declarations = rule.partition("{")
        if "font-" in declarations or "block" in declarations:
            for selector in selectors.split(","):
                if found := _CLASS_SELECTOR.fullmatch(selector):
                    styles[found[1]] = declarations.replace("none", "")
    return styles
