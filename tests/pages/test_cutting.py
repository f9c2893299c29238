"""What the reader promises about entries, whatever the network has learnt."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from extractor.pages import Hit, PageOptions, PageRule, parse_html
from extractor.pages.features.table import COLUMNS, read_table
from extractor.pages.finding import read_sheet
from extractor.pages.keywords import load_keywords
from extractor.pages.lists.cutting import cut_entries
from extractor.pages.lists.network import FIELDS, KINDS, Labels, Role
from tests.pages.layouts import WORKS, page, render
from tests.pages.reading import URL, found
from tests.pages.test_look_alikes import OTHERS


def table_of(html):
    sheet, _ = read_sheet(parse_html(html.encode(), URL), PageOptions())
    return sheet.lines, read_table(sheet, load_keywords())


def test_every_column_of_the_table_has_a_name():
    _, table = table_of(page(render("cards with badges")))
    assert table.values.shape == (len(table.shown), len(COLUMNS))
    assert np.isfinite(table.values).all()


@given(st.integers(0, 10_000))
def test_any_labels_give_entries_that_share_no_line(seed):
    lines, table = table_of(page(render("pictures and blurbs")))
    random = np.random.default_rng(seed)
    heads = (
        random.dirichlet([0.3] * len(head), len(table.shown)) for head in (Role, KINDS, FIELDS)
    )
    entries = cut_entries(lines, table, Labels(*heads))
    numbers = [number for entry in entries for number in entry.extent]
    assert numbers == sorted(set(numbers))
    assert all(entry.reference and {*entry.reference} <= {*entry.extent} for entry in entries)


def test_entries_that_differ_in_one_number_are_all_found():
    issues = [f"M. Oakhurst. Editorial. Annals of Hydraulics 12({n}), 1–2, 2020." for n in "1234"]
    hits = found(page("<ul>" + "".join(f"<li>{issue}" for issue in issues))).hits
    assert [hit.text for hit in hits] == issues


def test_an_entry_with_800_authors_is_one_hit():
    names = ", ".join(f"{WORKS[n % 6].families[-1]}, {chr(65 + n % 26)}." for n in range(800))
    entry = f"{names} (2019). A survey of all dunes. Annals of Hydraulics, 4, 1–99."
    hits = found(page(render("list items").replace("</ul>", f"<li>{entry}</ul>"))).hits
    assert [hit.text for hit in hits[len(WORKS) :]] == [entry]


def test_hits_say_how_sure_the_reader_is():
    for hit in found(page("<h1>Publications</h1>" + render("list items"))).hits:
        assert 0.9 < hit.own <= 1
        assert 0.9 < hit.sureness <= 1


def test_a_rule_leaves_no_doubt_whose_list_it_is():
    rules = (PageRule(pattern="*", take="always"),)
    hits = found(page("<h2>Reading list</h2>" + OTHERS, title="Seminar"), rules=rules).hits
    assert [hit.own for hit in hits] == [1] * 4


def test_a_hit_stored_without_probabilities_is_sure():
    stored = Hit(text="On dunes").to_json()
    del stored["own"], stored["sureness"]
    assert Hit.from_json(stored) == Hit(text="On dunes")


def test_a_heading_with_a_status_is_no_part_of_an_entry():
    entry = "Roth, I., & Wendt, O. (2025). Dunes at night. Marine Geology."
    pending = f"<h2>Eingereichte Manuskripte</h2><ul><li>{entry}</ul>"
    last = found(page("<h1>Publications</h1>" + render("list items") + pending)).hits[-1]
    assert (last.text, last.headings[-1]) == (entry, "Eingereichte Manuskripte")


def test_a_file_below_the_list_is_the_lists_and_not_the_last_entrys():
    result = found(page(render("list items") + '<a href="/all.bib">BibTeX</a>'))
    assert result.bibliographies == ["https://example.edu/all.bib"]


def test_bracketed_words_within_a_reference_stay():
    entry = "Oakhurst, M. (2020). Dunes of the northern coast [Data set]. Zenodo."
    hits = found(page(render("list items").replace("</ul>", f"<li>{entry}</ul>"))).hits
    assert hits[-1].text == entry


def test_a_button_before_its_entry_is_not_lent_to_the_entry_above():
    rows = "".join(
        f'<div class=row><div><h5><a href="/{n}.pdf">Paper</a></h5></div><div><p>M. Oakhurst. '
        f"{work.title}. {work.venue}, {work.year}.</div></div>"
        for n, work in enumerate(WORKS)
    )
    links = [[link.url for link in hit.links] for hit in found(page(rows)).hits]
    assert links == [[f"https://example.edu/{n}.pdf"] for n in range(len(WORKS))]
