"""Recognising a page whose list is missing because a script would build it."""

import re

from extractor.pages import HtmlDocument
from harvester.sources.sites.link_words import SCRIPTS

_WRITES_PAGE = re.compile(
    r"innerHTML|insertAdjacentHTML|appendChild|document\.write|fetch\(|XMLHttpRequest"
    r"|\.(?:ajax|getJSON|load|append|html)\("
)
_CONTAINERS = ":is(div, section, main, ul, ol, table, tbody)[id], [data-src], [data-url], app-root"
_PLACEHOLDER_LENGTH = 60
_SHELL_TEXT_LENGTH = 200


def needs_rendering(document: HtmlDocument, names_list: bool) -> bool:
    """For a page without entries. `names_list`: its title or heading announces a list."""
    tree = document.tree
    if not names_list and tree.css_first("a[href]"):
        return False
    scripts = tree.css("script:not([type*=json])")
    sources = [(script.attrs.get("src") or "").lower() for script in scripts]
    if any(name in source for source in sources for name in SCRIPTS["list_builders"]):
        return True
    inline = [script.text() for script in scripts]
    if names_list and any("document.write" in code for code in inline):
        return True
    if not any(sources) and not any(map(_WRITES_PAGE.search, inline)):
        return False
    if not names_list:
        # An application's empty shell: without running it, the crawl would end here.
        text = tree.body.text(strip=True) if tree.body else ""
        if len(text) - sum(map(len, inline)) > _SHELL_TEXT_LENGTH:
            return False
    return any(
        len(node.text(strip=True)) < _PLACEHOLDER_LENGTH and not node.css_first("a, img, input")
        for node in tree.css(_CONTAINERS)[:200]
    )
