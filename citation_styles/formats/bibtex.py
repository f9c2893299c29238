"""BibTeX and BibLaTeX."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from citation_styles.formats.bibtex_names import read_names, written_names
from citation_styles.formats.bibtex_syntax import MAX_BORROWED_CHARACTERS, Entry, read_entries
from citation_styles.formats.entries import BrokenEntry
from citation_styles.formats.incoming import build_record, split_keywords
from citation_styles.formats.latex import from_latex, to_latex
from citation_styles.formats.outgoing import (
    date_text,
    full_text_link,
    thesis_level,
    unstructured_text,
)
from citation_styles.formats.text import one_line
from citation_styles.formats.type_names import csl_type, type_names
from citation_styles.record import Record
from citation_styles.text.folding import fold

# Attribute -> the fields that may hold it. The first is the one that is written.
_TEXT_FIELDS = {
    "series": ("series",),
    "volume": ("volume",),
    "edition": ("edition",),
    "place": ("address", "location"),
    "genre": ("type",),
    "status": ("pubstate",),
    "isbn": ("isbn",),
    "issn": ("issn",),
    "pmid": ("pmid",),
    "language": ("language", "langid"),
    "license": ("license", "copyright"),
    "abstract": ("abstract",),
}
_FIELDS_READ = _TEXT_FIELDS | {
    **{name: (name,) for name in ("title", "subtitle", "year", "month", "day", "date", "pages")},
    "container": ("journal", "journaltitle", "booktitle", "eventtitle"),
    "publisher": ("publisher", "school", "institution", "organization"),
    "issue": ("issue",),
    "number": ("number",),
}
_VERBATIM_FIELDS = ("doi", "urn", "handle", "url", "pdf")
_EPRINT_TYPES = {"arxiv": "arxiv", "pubmed": "pmid", "hdl": "handle", "urn": "urn"}
_INHERITED = frozenset({
    "booktitle", "journal", "journaltitle", "editor", "year", "month", "date", "series", "volume",
    "number", "edition", "publisher", "organization", "address", "location", "isbn", "issn",
})  # fmt: skip
_THESIS_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
# Keeps a style from calling every thesis of unknown kind a doctoral one.
_ANY_THESIS = "Thesis"
_MONTH_MACROS = dict(
    enumerate(
        ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"), 1
    )
)
_CONTAINER_FIELDS = {"article": "journal", "misc": "howpublished", "unpublished": "howpublished"}
_PUBLISHER_FIELDS = {"thesis": "school", "report": "institution"}
_ESCAPED_IN_LINK = re.compile(r"\\(?:url(?=\{)|(?=[_%&#~$]))|[{}]")
_LINK = re.compile(r"https?://[^\s{}]+")
_NOT_IN_KEY = re.compile(r"[^A-Za-z0-9_:./+-]+")
_MAX_KEY_CHARACTERS = 200
_CAPITALS_INSIDE = re.compile(r"(?<![\\\w])\w[^\WA-Z]*+[A-Z]\w*+")


def read(text: str) -> Iterator[Record | BrokenEntry]:
    # A `crossref` points forwards as a rule, so all entries are needed first.
    entries = list(read_entries(text))
    by_key = {entry.key.lower(): entry for entry in entries if isinstance(entry, Entry)}
    for entry in entries:
        if isinstance(entry, BrokenEntry):
            yield entry
            continue
        parent_key = entry.fields.get("crossref", "").strip().lower()
        parent = by_key.get(parent_key) if parent_key else None
        own = {name: value for name, value in entry.fields.items() if value.strip()}
        yield _record(entry, (_bequest(parent) if parent else {}) | own)


def _bequest(parent: Entry) -> dict[str, str]:
    """What a part takes from its volume: never the volume's DOI, URL or abstract."""
    fields = {name: parent.fields.get(name, "") for name in _INHERITED}
    title_field = "journal" if parent.kind == "periodical" else "booktitle"
    fields[title_field] = fields[title_field] or parent.fields.get("title", "")
    if parent.kind in ("book", "mvbook"):
        fields["author"] = parent.fields.get("author", "")
    return {key: value for key, value in fields.items() if 0 < len(value) < MAX_BORROWED_CHARACTERS}


def _record(entry: Entry, source: Mapping[str, str]) -> Record:
    fields = {
        attribute: from_latex(next((source[name] for name in names if name in source), ""))
        for attribute, names in _FIELDS_READ.items()
    }
    fields |= {name: _verbatim(source.get(name, "")) for name in _VERBATIM_FIELDS}
    fields["id"] = entry.key
    if not _LINK.match(fields["pdf"]):
        del fields["pdf"]  # a path on somebody's disk
    archive = source.get("eprinttype") or source.get("archiveprefix", "")
    if "eprint" in source and (attribute := _EPRINT_TYPES.get(archive.lower())):
        fields[attribute] = _verbatim(source["eprint"])
    if entry.kind == "article" and (fields["number"] or "eid" in source):
        fields["issue"] = fields["number"] or fields["issue"]
        fields["number"] = from_latex(source.get("eid", ""))
    genre = fields["genre"] or entry.kind
    if entry.kind in (*_THESIS_GENRES, "thesis"):
        fields["genre"] = "" if genre.title() == _ANY_THESIS else _THESIS_GENRES.get(genre, genre)
    published = source.get("howpublished", "")
    if not _LINK.search(published):
        fields["container"] = fields["container"] or from_latex(published)
    kind = csl_type(entry.kind)
    if kind == "book" and "booktitle" in source and fields["container"] == fields["title"]:
        del fields["container"]  # repeated for the sake of `crossref`
    return build_record(
        fields,
        csl_type="article" if entry.kind == "misc" and fields.get("arxiv") else kind,
        raw=entry.source,
        authors=read_names(source.get("author", "")),
        editors=read_names(source.get("editor", "")),
        keywords=split_keywords(from_latex(one_line(source.get("keywords", "")))),
        links=_LINK.findall(f"{_verbatim(published)} {_verbatim(source.get('ee', ''))}"),
    )


def _verbatim(source: str) -> str:
    return _ESCAPED_IN_LINK.sub("", source).strip()


def write(records: Iterable[Record]) -> Iterator[str]:
    keys: Counter[str] = Counter()
    for record in records:
        kind = type_names(record.type).bibtex
        if thesis_level(record) in ("bachelor", "master"):
            kind = "mastersthesis"
        lines = [
            f"  {name} = {{{value}}},\n"
            for name, source in _fields(record, kind).items()
            if (value := one_line(source))
        ]
        if record.year and record.month in _MONTH_MACROS:
            lines.append(f"  month = {_MONTH_MACROS[record.month]},\n")
        yield f"@{kind}{{{_unique_key(record, keys)},\n{''.join(lines)}}}\n\n"


def _fields(record: Record, kind: str) -> dict[str, str]:
    issue_field, number_field = ("number", "eid") if kind == "article" else ("issue", "number")
    separator = "; " if any("," in keyword for keyword in record.keywords) else ", "
    text = {
        _CONTAINER_FIELDS.get(kind, "booktitle"): record.container,
        "year": str(record.year or ""),
        "date": date_text(record) if record.day else "",
        issue_field: record.issue,
        number_field: record.number,
        _PUBLISHER_FIELDS.get(record.type, "publisher"): record.publisher,
        **{names[0]: getattr(record, attribute) for attribute, names in _TEXT_FIELDS.items()},
        "type": record.genre or (_ANY_THESIS if record.type == "thesis" else ""),
        "keywords": separator.join(record.keywords),
        "note": unstructured_text(record),
    }
    links = {name: getattr(record, name) for name in _VERBATIM_FIELDS}
    links |= {"pdf": full_text_link(record), "eprint": record.arxiv}
    return {
        "author": written_names(record.authors),
        "editor": written_names(record.editors),
        "title": _CAPITALS_INSIDE.sub(r"{\g<0>}", to_latex(one_line(record.title))),
        **{name: to_latex(one_line(value)) for name, value in text.items()},
        "pages": re.sub(r"[-–]+", "--", to_latex(record.pages.replace("--", "-"))),
        **{name: re.sub(r"[{}\\]", lambda bad: quote(bad[0]), url) for name, url in links.items()},
        "archiveprefix": "arXiv" if record.arxiv else "",
    }


def _unique_key(record: Record, used: Counter[str]) -> str:
    first = next(iter(record.authors or record.editors), None)
    made_up = fold(f"{first.family or first.literal if first else ''}{record.year or ''}")
    wanted = _NOT_IN_KEY.sub("", record.id) or _NOT_IN_KEY.sub("", made_up) or "entry"
    key = stem = wanted[:_MAX_KEY_CHARACTERS]
    while used[key.lower()]:
        used[stem.lower()] += 1
        key = f"{stem}-{used[stem.lower()]}"
    used[key.lower()] = 1
    return key
