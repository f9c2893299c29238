"""BibTeX and BibLaTeX."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from citation_styles.formats.bibtex_names import read_names, written_names
from citation_styles.formats.bibtex_syntax import MAX_BORROWED_CHARACTERS, BibtexEntry, read_entries
from citation_styles.formats.entries import BrokenEntry
from citation_styles.formats.incoming import build_record, split_keywords
from citation_styles.formats.latex import from_latex, to_latex
from citation_styles.formats.outgoing import (
    date_text,
    full_text_link,
    lost_type,
    thesis_level,
    unstructured_text,
)
from citation_styles.formats.text import one_line
from citation_styles.formats.type_names import (
    csl_type,
    genre_of,
    is_csl_type,
    type_names,
    word_list,
)
from citation_styles.record import Record
from citation_styles.text.dates import MONTH_ABBREVIATIONS
from citation_styles.text.folding import fold
from citation_styles.text.language import babel_name, language_code, language_of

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
    "series_number": ("seriesnumber",),
    "peer_reviewed": ("peerreviewed",),
}
_VERBATIM_FIELDS = ("doi", "urn", "handle", "url", "pdf")
_EPRINT_TYPES = {"arxiv": "arxiv", "pubmed": "pmid", "hdl": "handle", "urn": "urn"}
_INHERITED = frozenset({
    "booktitle", "journal", "journaltitle", "editor", "year", "month", "date", "series", "volume",
    "number", "edition", "publisher", "organization", "address", "location", "isbn", "issn",
})  # fmt: skip
# Keeps a style from calling every thesis of unknown kind a doctoral one.
_ANY_THESIS = "Thesis"
_MONTH_MACROS = dict(enumerate(MONTH_ABBREVIATIONS, 1))
# In these, `number` beside a series is the number within it.
_IN_SERIES = ("book", "chapter", "paper-conference")
_JOURNAL_MACRO = re.compile(r"[\s{]*+\\([A-Za-z]++)[\s{}\\]*+")
_CONTAINER_FIELDS = {"article": "journal", "misc": "howpublished", "unpublished": "howpublished"}
_PUBLISHER_FIELDS = {"thesis": "school", "report": "institution"}
_ESCAPED_IN_LINK = re.compile(r"\\(?:url(?=\{)|(?=[_%&#~$]))|[{}]")
# TeX reads ^^5c as a backslash, even where it expands nothing.
_UNSAFE_IN_LINK = re.compile(r"[{}\\^]")
_LINK = re.compile(r"https?://[^\s{}]+")
_NOT_IN_KEY = re.compile(r"[^A-Za-z0-9_:./+-]+")
_MAX_KEY_CHARACTERS = 200
_CAPITALS_INSIDE = re.compile(r"(?<![\\\w])\w[^\WA-Z]*+[A-Z]\w*+")
_WORD = re.compile(r"(?<![\\\w])\w++")


def read(text: str) -> Iterator[Record | BrokenEntry]:
    # A `crossref` points forwards as a rule, so all entries are needed first.
    entries = list(read_entries(text))
    by_key = {entry.key.lower(): entry for entry in entries if isinstance(entry, BibtexEntry)}
    for entry in entries:
        if isinstance(entry, BrokenEntry):
            yield entry
            continue
        parent_key = entry.fields.get("crossref", "").strip().lower()
        parent = by_key.get(parent_key) if parent_key else None
        own = {name: value for name, value in entry.fields.items() if value.strip()}
        yield _record(entry, (_bequest(parent) if parent else {}) | own)


def _bequest(parent: BibtexEntry) -> dict[str, str]:
    """What a part takes from its volume: never the volume's DOI, URL or abstract."""
    fields = {name: parent.fields.get(name, "") for name in _INHERITED}
    title_field = "journal" if parent.kind == "periodical" else "booktitle"
    fields[title_field] = fields[title_field] or parent.fields.get("title", "")
    if parent.kind in ("book", "mvbook"):
        fields["author"] = parent.fields.get("author", "")
    return {key: value for key, value in fields.items() if 0 < len(value) < MAX_BORROWED_CHARACTERS}


def _record(entry: BibtexEntry, source: Mapping[str, str]) -> Record:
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
    kind = csl_type(entry.kind)
    if (numbered := _numbered(entry.kind, kind, fields["series"])) != "number":
        fields[numbered] = fields["number"] or fields[numbered]
        fields["number"] = from_latex(source.get("eid") or source.get("articleno", ""))
    if kind == "thesis":
        genre = fields["genre"] or genre_of(entry.kind)
        # BibLaTeX has keys such as "phdthesis" in place of words.
        genre = genre_of(genre) or genre if genre.islower() else genre
        fields["genre"] = "" if genre.title() == _ANY_THESIS else genre
    if macro := _JOURNAL_MACRO.fullmatch(source.get("journal") or source.get("journaltitle", "")):
        fields["container"] = word_list("journal_macros").get(macro[1].lower()) or macro[1]
    fields["language"] = language_code(fields["language"])
    published = source.get("howpublished", "")
    if not _LINK.search(published):
        fields["container"] = fields["container"] or from_latex(published)
    if kind == "book" and "booktitle" in source and fields["container"] == fields["title"]:
        del fields["container"]  # repeated for the sake of `crossref`
    if is_csl_type(subtype := source.get("entrysubtype", "")):
        kind = subtype
    elif entry.kind == "misc" and fields.get("arxiv"):
        kind = "article"
    return build_record(
        fields,
        csl_type=kind,
        raw=entry.source,
        authors=read_names(source.get("author", "")),
        editors=read_names(source.get("editor", "")),
        translators=read_names(source.get("translator", "")),
        keywords=split_keywords(from_latex(one_line(source.get("keywords", "")))),
        links=_LINK.findall(f"{_verbatim(published)} {_verbatim(source.get('ee', ''))}"),
    )


def _numbered(entry_kind: str, kind: str, series: str) -> str:
    """The attribute that the field `number` stands for."""
    if entry_kind == "article":
        return "issue"
    return "series_number" if series and kind in _IN_SERIES else "number"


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
    numbers = {"issue": "issue", "number": "eid", "series_number": "seriesnumber"}
    numbers[_numbered(kind, csl_type(kind), record.series)] = "number"
    language = record.language or _other_language(record.title)
    separator = "; " if any("," in keyword for keyword in record.keywords) else ", "
    text = {
        _CONTAINER_FIELDS.get(kind, "booktitle"): record.container,
        "year": str(record.year or ""),
        "date": date_text(record) if record.day else "",
        **{name: getattr(record, attribute) for attribute, name in numbers.items()},
        _PUBLISHER_FIELDS.get(record.type, "publisher"): record.publisher,
        **{names[0]: getattr(record, attribute) for attribute, names in _TEXT_FIELDS.items()},
        "langid": babel_name(language),
        "entrysubtype": lost_type(record, kind),
        "peerreviewed": "yes" if record.peer_reviewed else "",
        "keywords": separator.join(record.keywords),
        "note": unstructured_text(record),
    }
    links = {name: getattr(record, name) for name in _VERBATIM_FIELDS}
    links |= {"pdf": full_text_link(record), "eprint": record.arxiv}
    genre = record.genre or (_ANY_THESIS if record.type == "thesis" else "")
    return {
        "author": written_names(record.authors, record.et_al and bool(record.authors)),
        "editor": written_names(record.editors, record.et_al and not record.authors),
        "translator": written_names(record.translators),
        "title": _with_capitals_kept(record.title, language),
        **{name: to_latex(one_line(value)) for name, value in text.items()},
        "type": _with_capitals_kept(genre, language),
        "pages": re.sub(r"[-–]+", "--", to_latex(record.pages.replace("--", "-"))),
        **{
            name: _UNSAFE_IN_LINK.sub(lambda bad: quote(bad[0]), url) for name, url in links.items()
        },
        "archiveprefix": "arXiv" if record.arxiv else "",
    }


def _other_language(title: str) -> str:
    """The language of a title that is not in English, which styles take for granted."""
    return "" if (language := language_of(title)) == "en" else language


def _with_capitals_kept(text: str, language: str) -> str:
    """Styles put titles into lower case, which only English words with one capital can bear."""
    source = to_latex(one_line(text))
    if not language or babel_name(language) == "english":
        return _CAPITALS_INSIDE.sub(r"{\g<0>}", source)
    return _WORD.sub(
        lambda word: f"{{{word[0]}}}" if word[0] != word[0].lower() else word[0], source
    )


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
