"""Records from named values, as meta tags, COinS and schema.org give them."""

from collections.abc import Iterable, Mapping, Sequence

from citation_styles import Name, Record
from citation_styles.formats.incoming import build_record
from citation_styles.formats.text import without_markup
from citation_styles.names import parse_name, parse_names

Values = Mapping[str, Sequence[str]]


def record_from(
    values: Values,
    sources: Mapping[str, Sequence[str]],
    csl_type: str,
    links: Iterable[str] = (),
) -> Record:
    """`sources` gives, for each field, the names that may hold it, the best first."""

    def first_of(field: str) -> Sequence[str]:
        return next(filter(None, (values.get(name) for name in sources.get(field, ()))), ())

    lists = ("authors", "editors", "keywords")
    fields = {
        field: without_markup(found[0])
        for field in sources
        if field not in lists and (found := first_of(field))
    }
    return build_record(
        fields,
        csl_type=csl_type,
        raw="",
        authors=_names(first_of("authors")),
        editors=_names(first_of("editors")),
        keywords=[word for text in first_of("keywords") for word in text.split(";")],
        links=links,
    )


def _names(texts: Sequence[str]) -> list[Name]:
    if len(texts) == 1 and (";" in texts[0] or " and " in texts[0] or texts[0].count(",") > 1):
        return parse_names(texts[0])
    return [parse_name(text) for text in dict.fromkeys(texts)]


def as_reference(record: Record) -> str:
    """Stands in for the text of an entry that the page only declares."""
    people = "; ".join(name.inverted() for name in record.authors or record.editors)
    parts = (people, record.title, record.container, str(record.year or ""))
    return ". ".join(part.rstrip(".") for part in parts if part) + "."
