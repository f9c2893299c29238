"""A deposit in the fields of EPrints' publication flavour."""

import base64

from lxml import etree

from citation_styles import Name
from citation_styles.formats.markup import Element, add_element, add_text
from citation_styles.formats.outgoing import date_text, web_links
from harvester.core.licences import stock_licence
from harvester.delivery.deposit import Deposit, DepositFile
from harvester.delivery.provenance import provenance_lines
from harvester.delivery.targets.packing import (
    host_citation,
    remarks,
    series_statement,
    xml_document,
)
from harvester.delivery.word_lists import language_code, two_letter_code

_NAMESPACE = "http://eprints.org/ep2/data/2.0"
_TRANSLATOR = "http://www.loc.gov/loc.terms/relators/TRL"
_CONTAINERS = {"book_section": "book_title", "conference_item": "event_title"}
# EPrints has no type for a preprint, which must not pass for a journal's article.
_STATES = {"article": "unpub", "manuscript": "unpub"}
_THESIS_TYPES = {"master": "masters", "doctoral": "doctoral", "habilitation": "postdoctoral"}
# EPrints cuts what is longer, without a word.
_SHORT_FIELDS = {"volume": 6, "number": 6, "article_number": 10}
_LONG_FIELDS = ("title", "abstract", "keywords", "official_url")
_TEXT_LENGTH = 255


def eprints_xml(deposit: Deposit, divisions: dict[str, str], *, with_data: bool) -> str:
    root = etree.Element(f"{{{_NAMESPACE}}}eprints", nsmap={None: _NAMESPACE})
    eprint, record = add_element(root, "eprint"), deposit.record
    notes = remarks(record)
    for name, value in _values(deposit).items():
        if name in _LONG_FIELDS or len(value) <= _SHORT_FIELDS.get(name, _TEXT_LENGTH):
            add_text(eprint, name, value)
        else:  # Cut short, it would be false.
            notes.append(host_citation(record) if name in _SHORT_FIELDS else value)
    # Of the stock fields, only a file's has a language.
    notes += [f"Language: {record.language}"] if record.language else []
    add_text(eprint, "note", ". ".join(dict.fromkeys(notes)))
    add_text(eprint, "suggestions", "\n".join(provenance_lines(deposit)))
    _add_people(eprint, deposit)
    listed = add_element(eprint, "divisions")
    for division in deposit.places(divisions):
        add_element(listed, "item", division)
    documents = add_element(eprint, "documents")
    for file in deposit.files:
        _add_document(documents, file, two_letter_code(language_code(record)), with_data)
    eprint[:] = [field for field in eprint if field.text or len(field)]
    return xml_document(root)


def _values(deposit: Deposit) -> dict[str, str]:
    record, kind, name = deposit.record, deposit.types.kind, deposit.types.eprints
    values = {
        "type": name,
        "title": record.title,
        "date": date_text(record),
        "date_type": "published" if record.year else "",
        "ispublished": "inpress" if record.status == "in press" else _STATES.get(kind, "pub"),
        "refereed": "TRUE" if record.peer_reviewed else "",
        _CONTAINERS.get(name, "publication"): record.container,
        "series": series_statement(record),
        "volume": record.volume,
        "number": record.issue,
        "pagerange": record.pages,
        "edition": record.edition,
        "institution" if name == "thesis" else "publisher": record.publisher,
        "place_of_pub": record.place,
        "id_number": record.doi,
        "isbn": record.isbn,
        "issn": record.issn,
        "official_url": next(iter(web_links(record)), ""),
        "abstract": record.abstract,
        "keywords": ", ".join(record.keywords),
        "source": deposit.key,
    }
    values["article_number" if record.container or record.issue else "number"] = record.number
    if name == "thesis":
        values["thesis_type"] = _THESIS_TYPES.get(kind, "other")
    if name == "monograph":
        values["monograph_type"] = "working_paper" if kind == "working-paper" else "other"
    return values


def _add_people(eprint: Element, deposit: Deposit) -> None:
    record = deposit.record
    bodies = add_element(eprint, "corp_creators")
    creators = add_element(eprint, "creators")
    for name in record.authors:
        if name.literal:
            add_element(bodies, "item", name.literal)
        else:
            _add_person(creators, name)
    editors = add_element(eprint, "editors")
    for name in record.editors:
        _add_person(editors, name)
    contributors = add_element(eprint, "contributors")
    for name in record.translators:
        add_element(_add_person(contributors, name), "type", _TRANSLATOR)


def _add_person(field: Element, name: Name) -> Element:
    item = add_element(field, "item")
    parts = add_element(item, "name")
    add_text(parts, "family", name.literal or name.family)
    add_text(parts, "given", name.given)
    add_text(parts, "lineage", name.suffix)
    return item


def _add_document(documents: Element, file: DepositFile, language: str, with_data: bool) -> None:
    document = add_element(documents, "document")
    stock = stock_licence(file.license)
    facts = {
        "main": file.name,
        "format": "text",
        "mime_type": file.media_type,
        "language": language,
        "security": "public" if file.may_be_shown else "staffonly",
        "license": f"cc_{stock.replace('-', '_')}_4" if stock else "",
        "formatdesc": "" if stock else file.license,
    }
    for name, value in facts.items():
        add_text(document, name, value)
    stored = add_element(add_element(document, "files"), "file")
    checks = {"filesize": str(len(file.data)), "hash": file.md5, "hash_type": "MD5"}
    for name, value in {"filename": file.name, "mime_type": file.media_type, **checks}.items():
        add_text(stored, name, value)
    if with_data:
        add_element(stored, "data", base64.encodebytes(file.data).decode(), encoding="base64")
