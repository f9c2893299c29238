"""COinS: an OpenURL in the title of an empty span."""

from urllib.parse import parse_qs

from citation_styles import Record
from extractor.pages.declared.fields import record_from

_SOURCES = {
    "title": ("rft.atitle", "rft.btitle", "rft.title"),
    "authors": ("rft.au", "rft.creator"),
    "date": ("rft.date",),
    "series": ("rft.series",),
    "volume": ("rft.volume",),
    "issue": ("rft.issue",),
    "pages": ("rft.pages",),
    "first_page": ("rft.spage",),
    "last_page": ("rft.epage",),
    "publisher": ("rft.pub", "rft.publisher", "rft.inst"),
    "place": ("rft.place",),
    "isbn": ("rft.isbn",),
    "issn": ("rft.issn",),
}
_CONTAINERS = {"container": ("rft.jtitle", "rft.btitle", "rft.title")}
_TYPES = {
    "article": "article-journal",
    "bookitem": "chapter",
    "proceeding": "paper-conference",
    "conference": "paper-conference",
    "book": "book",
    "report": "report",
    "preprint": "article",
}
_NO_PUBLICATIONS = frozenset({"blogPost", "webpage"})


def read_coins(query: str) -> Record | None:
    values = parse_qs(query.replace("&amp;", "&"))
    if not _NO_PUBLICATIONS.isdisjoint(values.get("rft.type", ())):
        return None
    if family := values.get("rft.aulast"):
        # Some generators repeat the first author among the others, and some do not.
        others = values.get("rft.au", [])
        if not any(family[0] in name for name in others[:1]) and "rft.creator" not in values:
            values["rft.au"] = [", ".join([family[0], *values.get("rft.aufirst", ())]), *others]
    is_thesis = "dissertation" in "".join(values.get("rft_val_fmt", ()))
    csl_type = "thesis" if is_thesis else _TYPES.get("".join(values.get("rft.genre", ())), "")
    sources = _SOURCES | _CONTAINERS if "rft.atitle" in values else _SOURCES
    links = [value.replace("info:doi/", "doi:") for value in values.get("rft_id", ())]
    record = record_from(values, sources, csl_type, links)
    return record if record.title else None
