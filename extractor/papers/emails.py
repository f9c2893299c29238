"""E-mail addresses as papers print them."""

import re

_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")


def remove_addresses(text: str) -> str:
    """Blank out addresses. The length stays the same, so that offsets into the text hold."""
    return _ADDRESS.sub(lambda found: " " * len(found[0]), text) if "@" in text else text
