from dataclasses import replace

from harvester.catalogue.matching import Relation, compare, merge_records
from tests.support.harvests import record

ARTICLE = record("Deichbau und Sturmfluten an der Unterelbe", volume="7", issue="2", pages="11-29")
AS_BOOK = record(ARTICLE.title, type="book", container="", publisher=ARTICLE.container)


def test_a_journal_that_was_read_as_a_publisher_makes_no_second_work():
    assert compare(ARTICLE, AS_BOOK).relation is Relation.SAME
    merged, _ = merge_records([AS_BOOK, ARTICLE])
    assert (merged.type, merged.container, merged.publisher) == (
        ARTICLE.type,
        ARTICLE.container,
        "",
    )


def test_a_real_book_of_that_title_stays_a_version():
    assert compare(ARTICLE, replace(AS_BOOK, publisher="Deichverlag")).relation is Relation.VERSION
