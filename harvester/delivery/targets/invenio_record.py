"""A deposit as an InvenioRDM draft."""

import html
import re
from typing import Any

from citation_styles import Name, Record
from citation_styles.formats.outgoing import date_text
from harvester.core.config.delivery import InvenioTarget
from harvester.delivery.code_tables import language_code, type_name
from harvester.delivery.deposit import Deposit
from harvester.delivery.licences import licence_key
from harvester.delivery.targets.packing import host_citation

_STOCK_LICENCE = re.compile(r"licenses/([a-z-]+)/4\.0")


def draft_of(deposit: Deposit, settings: InvenioTarget) -> dict[str, Any]:
    record = deposit.record
    doi_is_pid = bool(record.doi) and settings.doi_as == "pid"
    shown = all(file.may_be_shown for file in deposit.files)
    draft = {
        # This takes effect only once a curator accepts the draft.
        "access": {"record": "public", "files": "public" if shown else "restricted"},
        "files": {"enabled": bool(deposit.files)},
        "pids": doi_is_pid and {"doi": {"identifier": record.doi, "provider": "external"}},
        "metadata": _metadata(deposit, doi_is_pid),
        "custom_fields": _custom_fields(record, settings),
    }
    return _filled(draft)


def _metadata(deposit: Deposit, doi_is_pid: bool) -> dict[str, Any]:
    record, language = deposit.record, language_code(deposit.record)
    editors = [_person(name, deposit) | {"role": {"id": "editor"}} for name in record.editors]
    identifiers = {
        "doi": "" if doi_is_pid else record.doi,
        **{scheme: getattr(record, scheme) for scheme in ("arxiv", "pmid", "urn", "handle")},
        "isbn": "" if record.container else record.isbn,
        "other": deposit.key,
    }
    remarks = (host_citation(record), record.series, record.genre, record.status)
    remark = html.escape(". ".join(filter(None, remarks)))
    metadata = {
        "resource_type": {"id": type_name(record, "invenio")},
        "title": record.title,
        "publication_date": date_text(record),
        "creators": [_person(name, deposit) for name in record.authors] or editors,
        "contributors": record.authors and editors,
        "publisher": record.publisher,
        "description": html.escape(record.abstract),
        "additional_descriptions": remark and [{"description": remark, "type": {"id": "other"}}],
        "subjects": [{"subject": keyword} for keyword in record.keywords],
        "languages": language and [{"id": language}],
        "identifiers": _identifiers(_filled(identifiers)),
        "related_identifiers": _related_identifiers(record),
        "rights": record.license and [_licence(record.license)],
    }
    return _filled(metadata)


def _person(name: Name, deposit: Deposit) -> dict[str, Any]:
    if name.literal:
        return {"person_or_org": {"type": "organizational", "name": name.literal}}
    person = {
        "type": "personal",
        "family_name": name.family or name.given,
        "given_name": name.family and ", ".join(filter(None, (name.given, name.suffix))),
        "identifiers": _identifiers(_filled(deposit.ids_of(name)._asdict())),
    }
    return {"person_or_org": _filled(person)}


def _identifiers(by_scheme: dict[str, str]) -> list[dict[str, Any]]:
    return [{"scheme": scheme, "identifier": value} for scheme, value in by_scheme.items()]


def _related_identifiers(record: Record) -> list[dict[str, Any]]:
    """The ISSN, and a chapter's ISBN, are those of what the work appeared in."""
    related = {"issn": record.issn, "isbn": record.container and record.isbn, "url": record.url}
    return [
        entry
        | {"relation_type": {"id": "isdescribedby" if entry["scheme"] == "url" else "ispartof"}}
        for entry in _identifiers(_filled(related))
    ]


def _licence(terms: str) -> dict[str, Any]:
    if stock := _STOCK_LICENCE.fullmatch(licence_key(terms)):
        return {"id": f"cc-{stock[1]}-4.0"}
    return _filled({"title": {"en": terms}, "link": terms.startswith("http") and terms})


def _custom_fields(record: Record, settings: InvenioTarget) -> dict[str, Any]:
    if type_name(record, "invenio") == "publication-article":
        group, names = "journal", ("volume", "issue", "pages", "issn")
    else:
        group, names = "imprint", ("isbn", "pages", "place", "edition")
    values = _filled({"title": record.container} | {name: getattr(record, name) for name in names})
    return {f"{group}:{group}": values} if values and group in settings.custom_fields else {}


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
