"""A report as one HTML file that needs no server."""

from importlib.resources import files

from harvester.catalogue.query.people import get_person
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.store.database import Catalogue
from harvester.reports.tables import Table
from harvester.web.language import choose_language
from harvester.web.rendering import environment


def report_document(name: str, subject: str, tables: list[Table], language: str) -> bytes:
    static = files("harvester.web") / "static"
    sheets = [(static / sheet).read_text("utf-8") for sheet in ("base.css", "reports.css")]
    template = environment(choose_language(language)).get_template("reports/document.html")
    page = template.render(name=name, subject=subject, tables=tables)
    # The style sheets are ours, and would not survive a template's escaping.
    return page.replace("<style>", f"<style>{''.join(sheets)}", 1).encode(errors="replace")


def subject_of(catalogue: Catalogue, selection: Selection) -> str:
    """As in "Anna Müller, 2020–2024"."""
    person = selection.person and str(get_person(catalogue, selection.person).name)
    first, last = selection.first_year or "", selection.last_year or ""
    years = str(first) if first == last else f"{first}–{last}"
    return ", ".join(filter(None, (person, selection.unit, years)))
