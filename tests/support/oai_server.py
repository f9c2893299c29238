"""A strict OAI-PMH 2.0 provider, to be served by `Server`.

repository = Repository()
repository.put("oai:x:1", title="On rivers", creator=["Okonta, Amara"], date="2020")
with Server({"/oai": repository}) as server: ...
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from lxml import etree
from lxml.builder import ElementMaker

from tests.support.server import Reply

DAYS = "YYYY-MM-DD"
SECONDS = "YYYY-MM-DDThh:mm:ssZ"
_FORMATS = {DAYS: "%Y-%m-%d", SECONDS: "%Y-%m-%dT%H:%M:%SZ"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?")
_OAI = "http://www.openarchives.org/OAI/2.0/"
_NAMESPACES = {"oai_dc": f"{_OAI}oai_dc/", "mods": "http://www.loc.gov/mods/v3"}
_SCHEMAS = {"oai_dc": f"{_OAI}oai_dc.xsd", "mods": "http://www.loc.gov/standards/mods/mods.xsd"}
_SELECTORS = {"from", "until", "set"}
# Verb -> its required and its optional arguments.
_ARGUMENTS = {
    "Identify": (set(), set()),
    "ListMetadataFormats": (set(), {"identifier"}),
    "ListSets": (set(), set()),
    "GetRecord": ({"identifier", "metadataPrefix"}, set()),
    "ListIdentifiers": ({"metadataPrefix"}, _SELECTORS),
    "ListRecords": ({"metadataPrefix"}, _SELECTORS),
}

E = ElementMaker(namespace=_OAI, nsmap={None: _OAI})
_OAI_DC = ElementMaker(namespace=_NAMESPACES["oai_dc"])
_DC = ElementMaker(namespace="http://purl.org/dc/elements/1.1/")
_MODS = ElementMaker(namespace=_NAMESPACES["mods"])


class ProtocolError(Exception):
    """Its one argument is the OAI-PMH error code."""


@dataclass
class Entry:
    identifier: str
    changed: datetime
    sets: tuple[str, ...]
    fields: dict[str, list[str]] | None  # None once it is deleted


class Repository:
    """Lists its records newest first. Its clock, `now`, moves only by `advance`.

    `errors` collects the codes it answered with. `interfere`, if set, sees each request first
    and may return a reply of its own.
    """

    def __init__(self, *, granularity=SECONDS, deleted_record="persistent", page_size=100):
        self.granularity = granularity
        self.deleted_record = deleted_record
        self.page_size = page_size
        self.now = datetime(2025, 3, 3, 12, tzinfo=UTC)
        self.entries = {}
        self.errors = []
        self.interfere = None
        self._earliest = self.now - timedelta(days=365)
        self._tokens = {}

    def put(self, oai_identifier, /, *, sets=(), **dublin_core):
        """Add or change a record. Each Dublin Core element is a string or a list of them."""
        fields = {name: [v] if isinstance(v, str) else v for name, v in dublin_core.items()}
        self.entries[oai_identifier] = Entry(oai_identifier, self.now, tuple(sets), fields)

    def put_work(self, work, **options):
        """Add a work of the invented university; returns its OAI identifier."""
        identifier = f"oai:repository.example:{work.key}"
        self.put(
            identifier,
            title=work.title,
            creator=[f"{person.family}, {person.given}" for person in work.authors],
            date=str(work.year),
            identifier=[f"https://doi.org/{work.doi}"] if work.doi else [],
            **options,
        )
        return identifier

    def delete(self, identifier):
        entry = self.entries.pop(identifier)
        if self.deleted_record != "no":
            self.entries[identifier] = Entry(identifier, self.now, entry.sets, None)

    def advance(self, **duration):
        self.now += timedelta(**duration)

    def expire_tokens(self):
        self._tokens = dict.fromkeys(self._tokens)

    def __call__(self, request):
        if self.interfere and (reply := self.interfere(request)):
            return reply
        base_url = f"http://{request.headers['Host']}{request.path}"
        arguments = {}
        try:
            arguments = _checked(request.query)
            content = E(arguments["verb"], *self._answer(arguments, base_url))
        except ProtocolError as error:
            (code,) = error.args
            self.errors.append(code)
            content = E.error(code=code)
            arguments = {} if code == "badArgument" else arguments
        date = E.responseDate(self.now.strftime(_FORMATS[SECONDS]))
        root = E("OAI-PMH", date, E.request(base_url, arguments), content)
        body = etree.tostring(root, encoding="UTF-8", xml_declaration=True)
        return Reply(body, content_type="text/xml")

    def _answer(self, arguments, base_url):
        if "identifier" in arguments and arguments["identifier"] not in self.entries:
            raise ProtocolError("idDoesNotExist")
        match arguments["verb"]:
            case "Identify":
                return self._identify(base_url)
            case "ListMetadataFormats":
                return map(_metadata_format, _NAMESPACES)
            case "ListSets":
                return [E.set(E.setSpec(name), E.setName(name)) for name in self._sets()]
            case "GetRecord":
                entry = self.entries[arguments["identifier"]]
                return [self._record(entry, arguments["metadataPrefix"])]
        return self._page(arguments)

    def _identify(self, base_url):
        return [
            E.repositoryName("Test repository"),
            E.baseURL(base_url),
            E.protocolVersion("2.0"),
            E.adminEmail("admin@repository.example"),
            E.earliestDatestamp(self._stamp(self._earliest)),
            E.deletedRecord(self.deleted_record),
            E.granularity(self.granularity),
        ]

    def _sets(self):
        if names := {name for entry in self.entries.values() for name in entry.sets}:
            return sorted(names)
        raise ProtocolError("noSetHierarchy")

    def _page(self, arguments):
        if "resumptionToken" not in arguments:
            state = self._select(arguments), arguments["metadataPrefix"], 0
        elif not (state := self._tokens.get(arguments["resumptionToken"])):
            raise ProtocolError("badResumptionToken")
        entries, prefix, start = state
        end = start + self.page_size
        whole = arguments["verb"] == "ListRecords"
        page = [self._record(e, prefix) if whole else self._header(e) for e in entries[start:end]]
        if len(entries) <= self.page_size:
            return page
        token = ""
        if end < len(entries):
            token = f"{len(self._tokens)}/a+b&c=%20 d"  # survives only if it is encoded properly
            self._tokens[token] = entries, prefix, end
        size = str(len(entries))
        return [*page, E.resumptionToken(token, completeListSize=size, cursor=str(start))]

    def _select(self, arguments):
        bounds = [arguments[name] for name in ("from", "until") if name in arguments]
        lengths = {len(bound) for bound in bounds}
        if (
            not all(map(_DATE.fullmatch, bounds))
            or len(lengths) > 1
            or max(lengths, default=0) > len(self.granularity)
            or bounds != sorted(bounds)
        ):
            raise ProtocolError("badArgument")
        if "set" in arguments:
            self._sets()
        first, last = arguments.get("from", ""), arguments.get("until", "9")
        selected = [
            entry
            for entry in self.entries.values()
            if first <= (stamp := self._stamp(entry.changed))
            and stamp[: len(last)] <= last
            and ("set" not in arguments or arguments["set"] in entry.sets)
        ]
        if not selected:
            raise ProtocolError("noRecordsMatch")
        return sorted(selected, key=lambda entry: entry.changed, reverse=True)

    def _stamp(self, time):
        return time.strftime(_FORMATS[self.granularity])

    def _header(self, entry):
        return E.header(
            {"status": "deleted"} if entry.fields is None else {},
            E.identifier(entry.identifier),
            E.datestamp(self._stamp(entry.changed)),
            *map(E.setSpec, entry.sets),
        )

    def _record(self, entry, prefix):
        if entry.fields is None:
            return E.record(self._header(entry))
        write = _dublin_core if prefix == "oai_dc" else _mods
        return E.record(self._header(entry), E.metadata(write(entry.fields)))


def _checked(query):
    verbs = query.get("verb", [])
    if len(verbs) != 1 or verbs[0] not in _ARGUMENTS:
        raise ProtocolError("badVerb")
    required, optional = _ARGUMENTS[verbs[0]]
    if "resumptionToken" in query and optional == _SELECTORS:
        required, optional = {"resumptionToken"}, set()
    names = set(query) - {"verb"}
    if not required <= names <= required | optional or any(len(v) > 1 for v in query.values()):
        raise ProtocolError("badArgument")
    if query.get("metadataPrefix", ["oai_dc"])[0] not in _NAMESPACES:
        raise ProtocolError("cannotDisseminateFormat")
    return {name: values[0] for name, values in query.items()}


def _metadata_format(prefix):
    return E.metadataFormat(
        E.metadataPrefix(prefix),
        E.schema(_SCHEMAS[prefix]),
        E.metadataNamespace(_NAMESPACES[prefix]),
    )


def _dublin_core(fields):
    return _OAI_DC.dc(*(_DC(name, value) for name, values in fields.items() for value in values))


def _mods(fields):
    author = {"type": "text", "authority": "marcrelator"}
    return _MODS.mods(
        *(_MODS.titleInfo(_MODS.title(title)) for title in fields.get("title", ())),
        *(
            _MODS.name(
                _MODS.namePart(name), _MODS.role(_MODS.roleTerm("author", author)), type="personal"
            )
            for name in fields.get("creator", ())
        ),
        *(_MODS.originInfo(_MODS.dateIssued(date)) for date in fields.get("date", ())),
    )
