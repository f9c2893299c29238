"""What COAR, DINI and each archive system call a record's type."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lxml import etree

from citation_styles import Record
from citation_styles.formats.markup import Element, add_element
from citation_styles.formats.outgoing import thesis_level
from harvester.core.errors import UsageError
from harvester.delivery.word_lists import word_list

SiteTypes = Mapping[str, Mapping[str, str]]

_COAR = "http://purl.org/coar/resource_type/"
_WORKING_PAPER = re.compile(r"(?:working|discussion) ?paper|(?:arbeits|diskussions)papier", re.I)


class TypeTerms(NamedTuple):
    """`kind` is the row of `data/types.toml` that fits best."""

    kind: str
    coar: str
    dini: str
    dspace: str
    eprints: str
    invenio: str
    opus: str


def check_site_types(site: SiteTypes) -> None:
    kinds, systems = word_list("types"), TypeTerms._fields[1:]
    for kind, terms in site.items():
        if kind not in kinds:
            raise UsageError(f"delivery.types.{kind}: expected one of {', '.join(kinds)}")
        if unknown := sorted(terms.keys() - set(systems)):
            known = ", ".join(systems)
            raise UsageError(f"delivery.types.{kind}.{unknown[0]}: expected one of {known}")


def type_terms(record: Record, site: SiteTypes) -> TypeTerms:
    """The finer kind outranks its CSL type, and within each, the site outranks the stock."""
    stock = word_list("types")
    kinds = [kind for kind in (_finer_kind(record), record.type, "document") if kind in stock]
    terms = {"kind": kinds[0]}
    for kind in reversed(kinds):
        terms |= stock[kind] | dict(site.get(kind, {}))
    return TypeTerms(**terms | {"coar": _COAR + terms["coar"].removeprefix(_COAR)})


def _finer_kind(record: Record) -> str:
    if record.type == "thesis":
        return "habilitation" if "habil" in record.genre.lower() else thesis_level(record)
    if record.type == "book" and record.editors and not record.authors:
        return "edited-volume"
    if record.type == "report" and _WORKING_PAPER.search(f"{record.genre} {record.series}"):
        return "working-paper"
    return ""


def add_type_terms(description: Element, terms: TypeTerms) -> None:
    """Add COAR's and DINI's to a record in MODS or Dublin Core."""
    if etree.QName(description).localname == "mods":
        code = terms.coar.removeprefix(_COAR)
        add_element(description, "genre", code, type="coar", valueURI=terms.coar)
        add_element(description, "genre", terms.dini, type="dini")
    else:
        for term in (f"doc-type:{terms.dini}", terms.coar):
            add_element(description, f"{{{description.nsmap['dc']}}}type", term)
