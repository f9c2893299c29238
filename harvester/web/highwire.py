"""The `citation_*` tags by which Zotero and search engines read a work's page."""

from citation_styles import Record
from citation_styles.formats.outgoing import date_text, page_range

_CONTAINER_TAGS = {
    "paper-conference": "conference_title",
    "chapter": "inbook_title",
    "entry-encyclopedia": "inbook_title",
}
_PUBLISHER_TAGS = {"thesis": "dissertation_institution", "report": "technical_report_institution"}


def highwire_tags(record: Record, pdf_url: str) -> list[tuple[str, str]]:
    first_page, last_page = page_range(record)
    tags = [
        ("title", record.title),
        *(("author", name.inverted()) for name in record.authors),
        *(("editor", name.inverted()) for name in record.editors),
        ("publication_date", date_text(record, "/")),
        (_CONTAINER_TAGS.get(record.type, "journal_title"), record.container),
        (_PUBLISHER_TAGS.get(record.type, "publisher"), record.publisher),
        ("technical_report_number", record.number if record.type == "report" else ""),
        ("series_title", record.series),
        ("firstpage", first_page),
        ("lastpage", last_page),
        ("arxiv_id", record.arxiv),
        *((name, getattr(record, name)) for name in ("volume", "issue", "doi", "pmid")),
        *((name, getattr(record, name)) for name in ("isbn", "issn", "abstract", "language")),
        ("keywords", "; ".join(record.keywords)),
        ("pdf_url", pdf_url),
    ]
    return [(f"citation_{name}", value) for name, value in tags if value]
