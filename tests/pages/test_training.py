"""The labels that the network learns from."""

from random import Random

import pytest

from tests.pages.layouts import LAYOUTS, WORKS, page, render
from training.lists.corpus import Page, Quotation, Work
from training.lists.examples import examples_of
from training.lists.inventing import invented_pages

LABELS = tuple(Work(w.title, (*w.families,), str(w.year), w.venue) for w in WORKS)


def labelled(layout):
    return Page("list", "site", "", page(render(layout)).encode(), LABELS)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_labels_are_aligned_with_the_lines_of_their_entry(layout):
    [example] = examples_of([labelled(layout)])
    texts = [example.sheet.lines[number].text for number in example.table.shown]
    assert [place.work for place in example.places] == list(LABELS)
    for work, _, core in example.places:
        cited = " ".join(texts[row] for row in core)
        assert [other.title for other in LABELS if other.title in cited] == [work.title]
        assert work.container in cited


def test_invented_pages_are_seeded_and_print_their_works():
    def invent():
        quoted = [Quotation(work, [f"{work.title}. {work.container}."]) for work in LABELS]
        public = [(Work(f"Sand and gravel in year {n}"), "Ash, P.", "Kiel.") for n in range(10, 50)]
        frame = Page("frame", "site", "", page("<p>Welcome").encode())
        pages = [labelled("paragraphs")]
        return list(invented_pages(pages, [frame], {"list": quoted}, public, 30, Random(1)))

    assert invent() == invent()
    examples = list(examples_of(invent()))
    located = sum(len(example.places) for example in examples)
    assert located > 0.9 * sum(len(example.page.works) for example in examples) > 0
