"""E-mail addresses as papers print them."""

import re
from typing import NamedTuple

_LOCAL = r"[\w+][\w.+'-]{0,63}"
# A line break inside the domain has become a space.
_BREAK = r"(?: (?=[a-z]{2,}(?:\.[a-z]|\b(?! [a-z]))))?"
_DOMAIN = rf"(?:[A-Za-z\d-]{{1,63}}\.{_BREAK}){{1,6}}(?:[a-z]{{2,12}}|[A-Z]{{2,12}})"
_AT = r"(?: ?[@＠] ?| ?[\[({](?:at|AT)[\])}] ?)"
_GROUP = r"[{\[(<]\s?(?P<group>[^{}\[\]()<>@]{1,400})[}\])>]"
# TeX's braces turn into "f" and "g" in fonts without a Unicode map.
_TEX_GROUP = rf"\bf ?(?P<tex>{_LOCAL}(?:, ?{_LOCAL}){{1,20}}) ?g"
_LIST = rf"(?P<list>(?<![\w.@-])(?:[a-z][a-z\d._-]{{1,30}}(?:, ?| ?[|/] ?)){{0,12}}{_LOCAL})"
_ADDRESS = re.compile(rf"(?:{_GROUP}|{_TEX_GROUP}|{_LIST}){_AT}(?P<domain>{_DOMAIN})")
_SIGN = re.compile(r"[@＠]|[\[({](?:at|AT)[\])}]")
_LOOSE_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)*")
_LABEL = re.compile(r"^e-?mail[.-]", re.IGNORECASE)


class Address(NamedTuple):
    """`start` and `end` are those of the whole group, if the address was printed in one."""

    email: str
    start: int
    end: int


def has_address(text: str) -> bool:
    return _SIGN.search(text) is not None


def find_addresses(text: str) -> list[Address]:
    """All addresses in order, with forms such as "{a,b}@x" and "a (at) x" written out."""
    addresses = []
    for found in _ADDRESS.finditer(text) if has_address(text) else ():
        domain = found["domain"].replace(" ", "")
        names = re.sub(r"\. ", ".", found["group"] or found["tex"] or found["list"])
        for local in re.findall(_LOCAL, names):
            addresses.append(Address(f"{_LABEL.sub('', local)}@{domain}", *found.span()))
    return addresses


def remove_addresses(text: str) -> str:
    """Blank out addresses. The length stays the same, so that offsets into the text hold."""
    if has_address(text):
        for pattern in (_ADDRESS, _LOOSE_ADDRESS):
            text = pattern.sub(lambda found: " " * len(found[0]), text)
    return text
