"""A deposit as an InvenioRDM draft."""

import html
from typing import Any

from citation_styles import Name, Record
from citation_styles.formats.outgoing import date_text
from harvester.core.config.delivery import InvenioTarget
from harvester.core.licences import stock_licence
from harvester.delivery.deposit import Deposit
from harvester.delivery.targets.packing import host_citation, remarks, series_statement
from harvester.delivery.word_lists import language_code

# DataCite's code for a value that is not known.
_UNAVAILABLE = "(:unav)"


def draft_of(deposit: Deposit, settings: InvenioTarget, mints_dois: bool = False) -> dict[str, Any]:
    """A site that `mints_dois` requires a publisher, and mints for each work without a `pid`."""
    record = deposit.record
    doi_as = settings.doi_as or ("pid" if mints_dois else "identifier")
    doi_is_pid = bool(record.doi) and doi_as == "pid"
    publisher = record.publisher or (_UNAVAILABLE if mints_dois else "")
    shown = all(file.may_be_shown for file in deposit.files)
    draft = {
        # This takes effect only once a curator accepts the draft.
        "access": {"record": "public", "files": "public" if shown else "restricted"},
        "files": {"enabled": bool(deposit.files)},
        "pids": doi_is_pid and {"doi": {"identifier": record.doi, "provider": "external"}},
        "metadata": _metadata(deposit, doi_is_pid, publisher),
        "custom_fields": _custom_fields(deposit, settings),
    }
    return _filled(draft)


def _metadata(deposit: Deposit, doi_is_pid: bool, publisher: str) -> dict[str, Any]:
    record, language = deposit.record, language_code(deposit.record)
    editors = [_person(name, deposit) | {"role": {"id": "editor"}} for name in record.editors]
    identifiers = {
        "doi": "" if doi_is_pid else record.doi,
        **{scheme: getattr(record, scheme) for scheme in ("arxiv", "pmid", "urn", "handle")},
        "isbn": "" if record.container else record.isbn,
        "other": deposit.key,
    }
    # Before version 14 there is no role for them.
    translators = [_person(n, deposit) | {"role": {"id": "other"}} for n in record.translators]
    facts = (host_citation(record), series_statement(record), *remarks(record))
    remark = html.escape(". ".join(filter(None, facts)))
    metadata = {
        "resource_type": {"id": deposit.types.invenio},
        "title": record.title,
        "publication_date": date_text(record),
        "creators": [_person(name, deposit) for name in record.authors] or editors,
        "contributors": (editors if record.authors else []) + translators,
        "publisher": publisher,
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
    if stock := stock_licence(terms):
        return {"id": f"cc-{stock}-4.0"}
    return _filled({"title": {"en": terms}, "link": terms.startswith("http") and terms})


def _custom_fields(deposit: Deposit, settings: InvenioTarget) -> dict[str, Any]:
    record = deposit.record
    if record.type == "thesis" and "thesis" in settings.custom_fields:
        group, sources = "thesis", {"university": "publisher", "type": "genre"}
    elif deposit.types.invenio == "publication-article":
        group, sources = "journal", _with_title("volume", "issue", "pages", "issn")
    else:
        group, sources = "imprint", _with_title("isbn", "pages", "place", "edition")
    values = _filled({key: getattr(record, name) for key, name in sources.items()})
    return {f"{group}:{group}": values} if values and group in settings.custom_fields else {}


def _with_title(*names: str) -> dict[str, str]:
    return {"title": "container"} | {name: name for name in names}


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
