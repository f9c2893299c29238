import pytest

from extractor.pages import may_hold_hits
from tests.pages.layouts import LAYOUTS, page, render
from training.pages.written import written_pages

URL = "https://example.edu/page.html"


def passes(body, title="Untitled"):
    return may_hold_hits(page(body, title=title).encode(), URL)


@pytest.mark.parametrize(
    "news",
    [
        "<h3>Open day</h3><p>3 May {}: come and see us.",
        "<p>Im Sommer {} gab es Kurse, z. B. Rudern.",
        "<p>She took her Ph.D. in {} and moved on.",
    ],
)
def test_an_ordinary_page_is_dismissed_unparsed(news):
    assert not passes("".join(map(news.format, range(2010, 2020))))


def test_a_manual_is_dismissed_in_spite_of_its_headings():
    assert not passes("<h2>Contents</h2><h2>Reports</h2><p>Press the button to print one.")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_list_is_dismissed_unparsed(layout):
    assert passes(render(layout))


@pytest.mark.parametrize(
    "entry",
    [
        "<p>{}年 《泥炭地论》，湖山出版社",
        "<p>泥炭地の話 ({}年3月号)",
        "<p>Moor und Recht<br>{}, 344 S.",
        "<p>Moor und Recht. Emden: Siel {}.",
        "<p>Moss on walls, Lind IV, Varga I<br>Stones {}",
    ],
)
def test_references_without_names_or_a_heading_pass(entry):
    assert passes("".join(map(entry.format, range(1990, 1994))))


def test_the_notice_of_one_book_passes():
    assert passes("<p>Ilse Varga: Moor und Recht, 2023, ISBN 978-3-16-148410-0")


def test_a_keyword_counts_in_its_own_part_of_a_long_title():
    titles = "".join(f"<p>{year} Moss on walls" for year in range(2010, 2014))
    assert passes(titles, "Ilse Varga-Lind, historian of gardens | Books")
    assert not passes(titles, "Ilse Varga-Lind, historian of gardens | Travel")


def test_the_encoding_that_the_server_names_is_used():
    body = "<h1>論文</h1><p>2019<p>2020<p>2021</p>".encode("big5")
    assert may_hold_hits(body, URL, content_type="text/html; charset=big5")


def test_nearly_all_invented_lists_pass():
    lists = [body for _, body, labels in written_pages() if labels["entries"]]
    assert sum(may_hold_hits(body, "") for body in lists) >= 0.95 * len(lists)
