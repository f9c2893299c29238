"""A deposit in the metadata fields that a stock DSpace has registered."""

from collections.abc import Iterator
from typing import NamedTuple

from citation_styles.formats.outgoing import date_text, identifier_links
from harvester.core.urls import is_web_url
from harvester.delivery.deposit import Deposit
from harvester.delivery.provenance import provenance_lines
from harvester.delivery.targets.packing import host_citation, remarks, series_statement
from harvester.delivery.word_lists import language_code, two_letter_code


class Field(NamedTuple):
    schema: str
    element: str
    qualifier: str
    value: str


def dspace_fields(deposit: Deposit, orcid_field: str) -> list[Field]:
    """No stock field is meant for an author's ORCID, so by default the provenance alone has it."""
    values = list(_values(deposit))
    if orcid_field:
        values += [(orcid_field, ids.orcid) for ids in deposit.people.values()]
    fields = []
    for name, value in values:
        schema, element, *qualifier = name.split(".")
        if value:
            fields.append(Field(schema, element, "".join(qualifier), value))
    return fields


def _values(deposit: Deposit) -> Iterator[tuple[str, str]]:
    record = deposit.record
    yield "dc.title", record.title
    yield from (("dc.contributor.author", name.inverted()) for name in record.authors)
    yield from (("dc.contributor.editor", name.inverted()) for name in record.editors)
    yield from (("dc.contributor.other", name.inverted()) for name in record.translators)
    yield "dc.date.issued", date_text(record)
    types = deposit.types
    yield from (("dc.type", term) for term in (types.dspace, f"doc-type:{types.dini}", types.coar))
    yield "dc.relation.ispartof", record.container
    yield "dc.relation.ispartofseries", series_statement(record)
    yield "dc.identifier.citation", host_citation(record)
    yield (
        "dc.publisher",
        record.publisher and ": ".join(filter(None, (record.place, record.publisher))),
    )
    yield "dc.identifier.doi", record.doi
    yield "dc.identifier.isbn", record.isbn
    yield "dc.identifier.issn", record.issn
    links = identifier_links(record)
    yield from (("dc.identifier.other", link) for name, link in links.items() if name != "doi")
    yield "dc.relation.uri", record.url
    yield from (("dc.description", remark) for remark in remarks(record))
    yield "dc.description.abstract", record.abstract
    yield from (("dc.subject", keyword) for keyword in record.keywords)
    yield "dc.language.iso", two_letter_code(language_code(record))
    yield "dc.rights.uri" if is_web_url(record.license) else "dc.rights", record.license
    yield "dc.description.provenance", "\n".join(provenance_lines(deposit))
