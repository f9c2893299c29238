"""Kinds of list that are easily passed over, and of other things that are easily taken."""

import pytest

from tests.pages.layouts import OWNER, WORKS, page
from tests.pages.reading import found
from tests.pages.test_habits import GERMAN_TITLES

ENGLISH = [work.title for work in WORKS]
JAPANESE = [
    "砂浜の侵食と高潮の記憶",
    "干潟における土砂輸送の観測",
    "沿岸域の地形変化に関する一考察",
    "河口砂州の形成過程",
]
KOREAN = [
    "갯벌 퇴적물 이동에 관한 연구",
    "해안 사구의 형성과 변화",
    "폭풍 해일과 해변 침식의 관계 분석",
    "하구 지형의 장기 변동",
]
PEOPLE = [
    "Hanna Wendlandt",
    "Jonas Brandhorst",
    "Lea Winterfeld",
    "Sven Koch",
    "Piet Ash",
    "Ute Lang",
]

# Name: (the page's title, what precedes the list, one entry, the entries' titles).
LISTS = {
    "cards": (
        OWNER,
        "<h2>About</h2><p>I study coasts.<h2>Selected publications</h2>",
        "<div><h4>{title}</h4><div>{owner}, {person}</div><div>Shore Letters</div></div>",
        ENGLISH,
    ),
    "a tool's export": (
        "JabRef References output",
        "<table><tr><th>Author<th>Title<th>Year<th>Journal/Proceedings<th>Reftype",
        "<tr><td>Oakhurst, M. and Ash, P.<td>{title}<td>{year}<td>Shore Letters<td>article",
        ENGLISH,
    ),
    "a column of years": (
        "Coastal Lab",
        "<h2>Papers</h2><table>",
        "<tr><td>{year}<td>M. Oakhurst, {person}: {title}. Shore Letters {n}, 3–19",
        ENGLISH,
    ),
    "a column of labels": (
        OWNER,
        "<h2>Papers</h2><dl>",
        "<dt>[OA+{n}]<dd>{owner} and {person}. {title}. In Proc. Ocean Sensing, {year}.",
        ENGLISH,
    ),
    "a summary above each": (
        "Publications",
        "",
        "<div><p>We explain how coasts change in {n} steps.<p><b>{title}</b><p>{owner}, {person}"
        "<p>Shore Letters, {year}</div>",
        ENGLISH,
    ),
    "a yearbook's contents": (
        "Erlenfurter Jahrbuch 41 (2019)",
        "<h2>Inhalt</h2>",
        "<p><i>{person}</i><br>{title}, S. {n}1–{n}9",
        GERMAN_TITLES,
    ),
    "an issue's contents": (
        "Shore Letters 12 (2021)",
        "<h2>Table of Contents</h2>",
        "<div><h3><a href=/v>{title}</a></h3><div>{person}</div><div>{n}1-{n}9</div></div>",
        ENGLISH,
    ),
    "an institute's theses": (
        "Veröffentlichungen | Institut für Geschichte",
        "<h2>Dissertationen</h2><ul>",
        "<li>{person}: {title}, Erlenfurt {year}",
        GERMAN_TITLES,
    ),
    "law": (
        f"Prof. Dr. {OWNER}",
        "<h2>Aufsätze</h2><ol>",
        "<li>{title}, VersR {year}, {n}12 ff.",
        GERMAN_TITLES,
    ),
    "case notes": (
        "Veröffentlichungen",
        "<h3>Entscheidungsanmerkungen</h3>",
        "<p>{title}, Anm. zu OLG Kiel v. 3.{n}.{year} – 4 U 1{n}/09, EWiR {year}, {n}5",
        GERMAN_TITLES,
    ),
    "humanities": (
        f"PD Dr. {OWNER}",
        "<h3>Beiträge in Sammelbänden</h3>",
        "<p>{title}, in: Küsten der Vormoderne, hrsg. v. {person}, Köln/Wien {year}, S. {n}1–{n}9.",
        GERMAN_TITLES,
    ),
    "Japanese": (
        "研究業績",
        "<h2>論文</h2><ol>",
        "<li>浜田潮・磯野渚（{year}）「{title}」『海岸研究』{n}号、11-29頁。",
        JAPANESE,
    ),
    "Japanese without authors": (
        "浜田潮",
        "<h2>主要論文</h2><ul>",
        "<li>「{title}」、『海岸研究』第{n}巻、{year}年",
        JAPANESE,
    ),
    "Korean": (
        "연구실적",
        "<ul>",
        "<li>김바다, 이하늘 ({year}). {title}. 한국해안학회지, {n}(2), 11-29.",
        KOREAN,
    ),
}
LOOK_ALIKES = {
    "regulations": (
        "Bachelor Geographie",
        "<h2>Studien- und Fachprüfungsordnung</h2><ul>",
        "<li><a href=/{n}.pdf>Ordnung für das Fach Geographie an der Universität Erlenfurt vom "
        "{n}. April {year}</a> (PDF, 88 KB)",
    ),
    "forms": (
        "Publikationen und Formulare",
        "<ul>",
        "<li><a href=/{n}.pdf>Antrag auf Verlängerung der Frist, Anlage {n} ({year})</a>",
    ),
    "duties": (
        f"{OWNER} - Publikationen",
        "<h2>Akademische Selbstverwaltung</h2><ul>",
        "<li>Mitglied der {n}. Berufungskommission (mit {person}), Universität Erlenfurt, {year}",
    ),
    "fairs": (
        "Transfer und Veröffentlichungen",
        "<h2>Messeauftritte</h2><ul>",
        "<li>Küstentechnik {year}, Internationale Fachmesse, Hamburg, {n}.–1{n}. Mai {year}",
    ),
    "awards": (
        f"{OWNER} - Publications",
        "<h2>Prizes</h2><ul>",
        "<li>{year}: Young Investigator Award of the Dune Society, for “{title}”",
    ),
    "news": (
        "Publikationen und Aktuelles",
        "<h2>Meldungen</h2>",
        "<div><span>0{n}.03.{year}</span><h3><a href=/{n}>{title}</a></h3><p>{person} hat die "
        "Ergebnisse in Kiel vorgestellt.</div>",
    ),
    "a dated table of people": (
        "Veröffentlichungen",
        "<h2>Bisherige Dekane</h2><table>",
        "<tr><td>{year}<td>Prof. Dr. {person}<td>Institut für Küstenforschung",
    ),
    "a manual's contents": (
        "Dunelab 2021",
        "<h2>Contents</h2><ol>",
        "<li><a href=#{n}>{title}</a>",
    ),
}


def hits(title, before, entry, titles=ENGLISH):
    entries = (
        entry.format(title=text, n=n + 1, year=2020 - n, owner=OWNER, person=PEOPLE[n % 6])
        for n, text in enumerate(titles)
    )
    return found(page(f"<h1>{title}</h1>{before}{''.join(entries)}", title=title)).hits


@pytest.mark.parametrize("name", LISTS)
def test_each_entry_is_one_hit(name):
    titles = LISTS[name][-1]
    cited = [[title for title in titles if title in hit.text] for hit in hits(*LISTS[name])]
    assert cited == [[title] for title in titles]


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_what_is_no_publication_gives_no_hit(name):
    assert hits(*LOOK_ALIKES[name]) == []
