"""From hits to records, whatever found the hits."""

from calendar import month_name
from itertools import product
from string import ascii_lowercase

import pytest

from citation_styles import Name, Record, Span
from citation_styles.parser.labels import Label, Segment
from citation_styles.parser.references import Printed, read_fields
from extractor.pages import Hit, parse_hits
from extractor.pages.entries import Draft, read_entries
from extractor.pages.entries.layout import layout_titles
from extractor.pages.entries.parsing import MAX_LENGTH, records_of
from extractor.pages.entries.trimming import trim

ARTICLE = "Oakhurst, M. (2017). On the age of dunes. Annals of Hydraulics, 4(2), 1–9."
TITLES = [
    "Tidal sediment transport in braided estuaries",
    "A Calculus of Drifting Dunes",
    "Fast Solvers for Shallow Water Equations",
    "Salt marsh retreat under rising seas",
]
OWNER = Name("Oakhurst", "Mirela")


def read(*texts, **details):
    return parse_hits([Hit(text=text, **details) for text in texts])


@pytest.mark.parametrize(
    "habit",
    [
        "Oakhurst, M. (2020). Editorial. Annals of Hydraulics, 12({}).",
        "Oakhurst, M. (2020). Editorial. Annals of Hydraulics, 12({}), 1–2.",
        "Oakhurst, Mirela: Neues vom Deich. In: Küstenbote, {}. März 2020.",
        "Oakhurst, Mirela: Neues vom Deich. In: Küstenbote, Folge {}, 2020.",
        "Oakhurst, M. (2018). Letter from the coast. Coastal Magazine, {month} 2018.",
        "Oakhurst, M. (2018, {month}). Letter from the coast. Coastal Magazine.",
        "M. Oakhurst. Letter from the coast. {month} 2018.",
        "Letter from the coast ({month} 2018)",
    ],
)
def test_instalments_with_one_title_stay_apart(habit):
    assert all(read(*(habit.format(number, month=month_name[number]) for number in range(1, 5))))


def test_an_entry_that_is_printed_twice_is_one():
    assert [bool(record) for record in read(ARTICLE, ARTICLE)] == [True, False]


def test_an_entry_keeps_its_800_authors():
    families = [f"Ash{a}{b}{c}ton" for a, b, c in product(ascii_lowercase, "aeiou", "lmnrstv")][
        :800
    ]
    byline = ", ".join(f"A. B. {family}" for family in families)
    [record] = read(f"{byline}, Observation of moving dunes, Phys. Sand 71, 502 (2014).")
    assert record.title == "Observation of moving dunes"
    assert [name.family for name in record.authors] == families


def test_an_entry_past_the_limit_stays_with_the_reason():
    [record] = read("A. Ash, " * MAX_LENGTH)
    assert "200,000" in record.custom["error"]


@pytest.mark.parametrize(
    ("declared", "kept"),
    [((1, 1), (None, None)), ((3, 1), (3, None)), ((3, 14), (3, 14))],
)
def test_a_padded_date_adds_nothing(declared, kept):
    month, day = declared
    work = Record(title="On the age of dunes", year=2017, month=month, day=day)
    [record] = read(ARTICLE, declared=work)
    assert (record.year, record.month, record.day) == (2017, *kept)


@pytest.mark.parametrize(
    ("heading", "status"),
    [
        ("Under review", "submitted"),
        ("In Vorbereitung", "submitted"),
        ("Eingereichte Arbeiten", "submitted"),
        ("Im Druck", "in press"),
        ("Published and forthcoming", ""),
    ],
)
def test_a_heading_gives_the_status(heading, status):
    [record] = read("Oakhurst, M.: On the age of dunes. Annals of Hydraulics.", headings=[heading])
    assert record.status == status
    assert bool(record.container) == (status != "submitted")


@pytest.mark.parametrize(
    ("heading", "is_reviewed"),
    [
        ("Peer-reviewed articles", True),
        ("Begutachtete Aufsätze", True),
        ("Non-refereed publications", False),
        ("Beiträge ohne Peer Review", False),
        ("Book reviews", False),
    ],
)
def test_peer_review_is_kept_where_a_heading_says_so(heading, is_reviewed):
    assert read(ARTICLE, headings=[heading, "2017"])[0].peer_reviewed is is_reviewed


@pytest.mark.parametrize(
    ("heading", "csl_type"),
    [("Journal articles", "article-journal"), ("Conference papers", "paper-conference")],
)
def test_a_heading_settles_a_doubtful_type(heading, csl_type):
    [record] = read("M. Oakhurst. On the age of dunes. QSD, 2017.", headings=[heading])
    assert (record.type, record.container) == (csl_type, "QSD")


def test_the_owner_joins_the_editors_of_a_volume():
    [record] = read("(Hrsg. mit Gesa Thormählen): Meer und Mensch. Kiel: Kai 2008.", owner=OWNER)
    assert [name.family for name in record.editors] == ["Oakhurst", "Thormählen"]
    assert (record.authors, record.type) == ([], "book")


def test_an_entry_says_where_its_fields_lie():
    [entry] = read_entries([Hit(text=ARTICLE)])
    places = {label: ARTICLE[start:end] for start, end, label, _ in entry.segments}
    assert (places[Label.TITLE], places[Label.VOLUME]) == ("On the age of dunes", "4")


def test_a_title_that_the_layout_fixes_outranks_the_tagger_and_leaves_it_the_rest():
    start = ARTICLE.index("the age")
    title = Segment(start, start + len("the age of dunes"), Label.TITLE)
    [(record, *_)] = read_fields([Printed(ARTICLE)], layout=lambda *_: {0: title})
    assert (record.title, record.year, record.pages) == ("the age of dunes", 2017, "1-9")


def test_confidence_tells_a_plain_entry_from_a_muddle():
    [plain], [muddle] = (
        read(ARTICLE),
        read("Oakhurst Dunes. Age Coast, Report Annals 4 Kiel 2017 9"),
    )
    assert plain.confidence > 0.85
    assert not muddle or muddle.confidence < 0.7
    assert {"title", "authors", "year", "container", "type"} <= plain.field_confidence.keys()


def test_what_a_list_quotes_is_the_title_though_a_summary_stands_before_it():
    habit = "M. Oakhurst, How rivers move their sand to the sea. “{}”, Coastal Letters 4, 2020."
    assert [record.title for record in read(*map(habit.format, TITLES))] == TITLES


def test_a_summary_above_each_title_is_no_part_of_it():
    summary, hits = "How rivers move their sand to the sea", []
    for title in TITLES:
        lines = (summary, title, "Mirela Oakhurst and Piet Ash", "Coastal Letters, 2020")
        ends = [len(" ".join(lines[:count])) for count in (1, 2, 3)]
        spans = [Span(0, len(summary), "bold"), *(Span(end, end + 1, "break") for end in ends)]
        hits.append(Hit(text=" ".join(lines), spans=spans))
    assert [record.title for record in parse_hits(hits)] == TITLES


@pytest.mark.parametrize(
    ("source", "csl_type"),
    [
        ("In PVLDB, 2015.", "article-journal"),
        ("In Soziale Welt, 2015.", "article-journal"),
        ("In Proceedings of the National Academy of Sciences, 2015.", "article-journal"),
        ("Interspeech, 2015.", "paper-conference"),
        ("In: Handwörterbuch der Küstenkunde, 2015, Sp. 11–19.", "chapter"),
        ("Springer Vieweg, 2015.", "book"),
        ("CEPR DP 1583, February 2015.", "report"),
    ],
)
def test_a_known_venue_gives_the_type(source, csl_type):
    [record] = read(f"M. Oakhurst and T. Quellmalz. {TITLES[0]}. {source}")
    assert (record.title, record.type) == (TITLES[0], csl_type)


def test_a_theme_that_declares_everything_an_article_is_overruled():
    text = f"M. Oakhurst. {TITLES[0]}. In Proceedings of the 4th Conference on Dunes, 2015."
    [record] = read(text, declared=Record(title=TITLES[0], type="article-journal"))
    assert record.type == "paper-conference"


def test_a_quoted_title_may_quote():
    titles = [*TITLES, "Observation of the “walking” dunes of the north"]
    records = read(*(f"M. Oakhurst, “{title}”, Coastal Letters 4, 2020." for title in titles))
    assert [record.title for record in records] == titles


def test_an_edition_in_a_linked_title_is_set_apart():
    record = Record(title="Deiche bauen und erhalten (3. Auflage)")
    trim(record, Hit(text=record.title))
    assert (record.title, record.edition) == ("Deiche bauen und erhalten", "3. Auflage")


def test_the_author_of_a_reviewed_book_is_not_the_reviewer():
    text = "Ilse Tanner, Das Watt und seine Leute, in: Historische Zeitschrift 303 (2016), S. 512."
    [record] = read(text, headings=["Rezensionen"], owner=OWNER)
    assert (record.title, record.authors) == ("Ilse Tanner, Das Watt und seine Leute", [OWNER])


@pytest.mark.parametrize("quoted", ["« {} »", "‘{}’", "„{}“"])
def test_any_quotation_marks_hold_a_title(quoted):
    habit = f"M. Oakhurst, How rivers move their sand. {quoted}, Coastal Letters 4, 2020."
    assert [record.title for record in read(*map(habit.format, TITLES))] == TITLES


def test_a_comma_behind_its_quotation_marks_ends_a_title():
    text = '"Moving dunes of the north," Int\'l Symp. on Sand "Dune93", Dallas, 1993.'
    too_long = Segment(1, text.index(", Dallas"), Label.TITLE)
    [title] = layout_titles([Printed(text)], [[too_long]]).values()
    assert text[title.start : title.end] == "Moving dunes of the north,"


def families(bylines, **details):
    texts = (
        f"{byline}: {title}. Coastal Letters 4, 2020."
        for byline, title in zip(bylines, TITLES, strict=False)
    )
    return [[name.family for name in record.authors] for record in read(*texts, **details)]


@pytest.mark.parametrize(
    ("bylines", "last"),
    [
        (["Tanner Ilse", "Ulmen Ursula", "Erlen Jana", "Moosbach Tjalf"], ["Moosbach"]),
        (["Ravindu Sara", "Tjalf Ilse", "Wibo Moosbach"], ["Moosbach"]),
        (["Roble Encina, L.", "Ann Ashgrove, Luz Roble Encina"], ["Ashgrove", "Roble Encina"]),
        (
            [
                "Oakhurst, Quellmalz, Calloway",
                "Oakhurst, Ulmen and Moosbach",
                "Oakhurst, Quellmalz, Ulmen, Moosbach",
            ],
            ["Oakhurst", "Quellmalz", "Ulmen", "Moosbach"],
        ),
        (
            ["Oakhurst, Quellmalz, Calloway", "Oakhurst, Ulmen and Moosbach", "Oakhurst, Ann"],
            ["Oakhurst"],
        ),
    ],
)
def test_the_list_shows_how_to_read_a_doubtful_name(bylines, last):
    assert families(bylines)[-1] == last


def test_in_a_persons_list_idem_is_that_person():
    bylines = ["Oakhurst, Mirela/Ulmen, Otto", "Dies.", "Dies./Tanner, Ilse"]
    assert families(bylines, owner=OWNER)[1:] == [["Oakhurst"], ["Oakhurst", "Tanner"]]


def test_an_address_is_no_title():
    hit = Hit(text="https://example.org/dunes")
    assert records_of([Draft(hit, Record(title=hit.text))]) == [None]
