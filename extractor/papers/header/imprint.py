"""Where and when a paper appeared, and on what terms: DOI, venue, year, licence, version."""

import datetime
import re
from collections import Counter
from collections.abc import Set

from citation_styles.identifiers import find_arxiv, find_identifiers
from extractor.papers.header.sheet import Sheet, is_prose
from extractor.papers.layout import Document, Line, Page
from extractor.papers.paper import Paper
from extractor.papers.passage import join_texts
from extractor.papers.vocabulary import terms

_YEAR = r"(?<![\d./-])(1[89]\d\d|20\d\d)(?![\d-]|\.\d)"
_CITED_DOI = re.compile(
    r"data ?(?:set|verse|base)|zenodo|figshare|dryad|osf\.io|/-/|suppl|erratum|replication",
    re.IGNORECASE,
)
_COPYRIGHT = re.compile(
    rf"(?:©|Ⓒ|\ufffd ?c?|\(c\)|\bcopyright|^c\b)\W{{0,3}}(?:[^\d]{{0,70}}?){_YEAR}", re.IGNORECASE
)
_VOLUME = r"(?:\b(?i:vol(?:ume)?|band|bd|jg)\b\.? ?\d+|\b\d{1,4} ?\((?:19|20)\d\d\)|\(?(?:19|20)\d\d\)?(?: \w+)? ?[,;:]? ?(?i:vol\. ?)?\d{1,4} ?[:(,]|\b\d{1,4}[,:] ?e?\d+(?:[–-]\d+)? \((?:19|20)\d\d\)|\((?:19|20)\d\d\)$)"
_JOURNAL_LINE = re.compile(rf"(?P<name>[^\W\d_][^\d|@:]{{3,90}}?)[\s,.|•]*{_VOLUME}")
_PROCEEDINGS = re.compile(
    r"(?:Proceedings of|Proc\. |(?:\d{4} )?(?:IEEE|ACM|\d+(?:st|nd|rd|th)) .*(?:Conference|Symposium|Workshop)).*?(?=, (?:pages|pp)|[.,]?$)"
)
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\b{_MONTH},? (?:\d{{1,2}}(?:th|st|nd|rd)?,? )?{_YEAR}|\b\d\d?\.\d\d?\.((?:19|20)\d\d)\b|^\D{{0,25}}{_YEAR}$",
    re.IGNORECASE,
)
_ARXIV_STAMP = re.compile(r"arXiv:\S+ *(?:\[[\w.-]+\])? *\d{1,2} \w{3} (\d{4})")
_PRICE_CODE = re.compile(r"\d{4}-\d{3}[\dX] ?/.{0,30}\$|\b97[89]-[\d-]{9,14}/\d\d")
_LICENCE_URL = re.compile(
    r"creativecommons\.org/ ?(licenses|publicdomain)/ ?([a-z-]+)/ ?(\d\.\d)(/[a-z]{2}\b)?"
)
_LICENCE_NAME = re.compile(
    r"Creative ?Commons|creativecommons|\bCC[ -](?:BY|0)\b|\bCC0\b", re.IGNORECASE
)
_LICENCE_PARTS = {
    "nc": r"\bNC\b|non-? ?commercial|nicht[ -]?kommerziell",
    "nd": r"\bND\b|no ?-?deriv|keine ?bearbeitung",
    "sa": r"\bSA\b|share[ -]?alike|gleichen bedingungen",
}


def read_imprint(
    paper: Paper, sheets: list[Sheet], document: Document, taken: Set[Line], references: Set[Line]
) -> None:
    """`sheets` end with the title page; `taken` are the cells of its title and abstract."""
    page = sheets[-1].page
    following = document.pages[page.index + 1 : page.index + 3]
    running = [text for p in (page, *following) for text in _margin_texts(p)]
    blocks = [
        [cell.text for cell in block]
        for sheet in reversed(sheets)
        for block in _small_print(sheet, document, taken, references)
    ]
    lines = running + [text for block in blocks for text in block]
    paragraphs = running + [join_texts(block) for block in blocks]
    own_tail = [join_texts([c.text for c in sheets[-1].cells if c in taken][-3:])]
    _read_identifiers(paper, paragraphs + own_tail + _closing_citation(document), page)
    _read_venue_and_year(paper, lines, page)
    closing = [
        join_texts([line.text for line in p.lines if line not in references])
        for p in document.pages[-2:]
    ]
    _read_licence(
        paper,
        paragraphs
        + own_tail
        + [join_texts(p.text.split("\n")) for p in following[:1]] * (len(sheets[-1].cells) < 25)
        + [
            text[found.start() :]
            for text in closing
            if (
                found := re.search(
                    r"Open Access This|This (?:article|work|chapter) is (?:licensed|an open)", text
                )
            )
        ],
    )
    paper.publisher_signs = _publisher_signs(paper, lines + own_tail)


def _closing_citation(document: Document) -> list[str]:
    """Some journals say on the last page how the article is to be cited."""
    lines = [line.text for line in document.pages[-1].lines]
    for index, text in enumerate(lines):
        if re.match(r"(?i)(?:how to )?cite this article", text):
            before = [
                line for line in lines[max(index - 1, 0) : index] if line.lower().startswith("doi")
            ]
            return [*before, join_texts(lines[index : index + 6])]
    return []


def _margin_texts(page: Page) -> list[str]:
    return [cell.text for line in page.margins for cell in line.cells(1.2)] + page.stamps


def _small_print(
    sheet: Sheet, document: Document, taken: Set[Line], references: Set[Line]
) -> list[list[Line]]:
    listed = {
        (line.page, round(line.baseline)) for line in references if line.page == sheet.page.index
    }
    cells = [c for c in sheet.cells if c not in taken and (c.page, round(c.baseline)) not in listed]
    return [
        block
        for block in sheet.blocks(cells, step=1.6)
        if len(block) < 6
        or sum(c.font == document.body_font and is_prose(c) for c in block) < len(block) / 2
    ]


def _read_identifiers(paper: Paper, paragraphs: list[str], page: Page) -> None:
    """The paper's own DOI stands alone or in a masthead; a cited one stands in a sentence."""
    votes: Counter[str] = Counter()
    for text in paragraphs:
        for found in find_identifiers(text) if "10." in text else ():
            if found.kind == "doi" and not re.search(
                r"/(?:n{4,}|x{4,}|\(?issn)|1122445", found.value
            ):
                before = text[max(found.start - 120, 0) : found.start]
                is_cited = _CITED_DOI.search(before + text[found.start : found.end + 20])
                is_footnote = (
                    re.match(r"[\d*†]{1,2} ?[A-Z][a-z]+,? ", text)
                    and len(before) > 60
                    and not terms("publisher", "production").occur_in(text)
                )
                votes[found.value] += 0 if is_cited or is_footnote else 1
    if votes := +votes:
        # Of a book's DOI and its chapter's, or a whole DOI and a cut one, the longer is meant.
        best = votes.most_common(1)[0][0]
        longer = [
            doi
            for doi in votes
            if doi.startswith(best)
            and not doi[len(best) :].startswith("http")
            and (votes[doi] >= votes[best] or doi[len(best)] in "_-.")
        ]
        paper.doi = max(longer, key=len)
        paper.confidence["doi"] = 0.97 if len(votes) == 1 else 0.8
    stamps = [
        text
        for text in page.stamps + paragraphs
        if text.lower().startswith("arxiv") or _ARXIV_STAMP.search(text)
    ]
    if arxiv := next(filter(None, map(find_arxiv, stamps)), ""):
        paper.arxiv, paper.confidence["arxiv"] = arxiv, 0.98


def _read_venue_and_year(paper: Paper, lines: list[str], page: Page) -> None:
    years: list[tuple[float, str]] = []
    for index, text in enumerate(lines):
        venue = _venue_in(text, lines[index - 1] if index else "")
        if venue and not paper.venue:
            paper.venue, paper.confidence["venue"] = venue, 0.7
        if venue and (found := re.search(_YEAR, text)):
            years.append((0.95, found[1]))
        elif found := _COPYRIGHT.search(text):
            years.append((0.85, found[1]))
        elif found := _ARXIV_STAMP.search(text):
            years.append((0.75, found[1]))
        elif len(text) < 90 and (found := _DATE.search(text)):
            is_history = re.search(r"(?i)received|revised|submitted|accepted|eingegangen", text)
            if not re.search(r"(?i)download|access|retrieved|geb\.|geboren|born", text):
                years.append((0.4 if is_history else 0.7, next(filter(None, found.groups()))))
    next_year = datetime.datetime.now(datetime.UTC).year + 1
    if years := [(weight, year) for weight, year in years if int(year) <= next_year]:
        weight, year = max(years)
        paper.year, paper.confidence["year"] = int(year), weight


def _venue_in(text: str, previous: str) -> str:
    if found := _PROCEEDINGS.search(text):
        return found[0] if found.start() < 25 else ""
    text = re.sub(r"^(?:[^/]{3,40} / |.{3,25} et al\.,? |Citation: |\d+ \| |[\d–]+ )", "", text)
    if re.match(rf"(?:{_MONTH} \d{{4}}, )?vol(?:ume|\.) ?\d", text, re.IGNORECASE):
        return previous if len(previous) < 70 and not any(map(str.isdigit, previous)) else ""
    found = _JOURNAL_LINE.match(text)
    name = found["name"].strip(" ,(") if found else ""
    is_name = (
        name[:1].isupper()
        and name.count(" ") < 10
        and not terms("remark").start(name.replace("Journal", ""))
        and not re.fullmatch(_MONTH, name, re.IGNORECASE)
    )
    return name if is_name and "et al" not in name else ""


def _read_licence(paper: Paper, paragraphs: list[str]) -> None:
    for text in paragraphs:
        if not (found := _LICENCE_NAME.search(text)):
            continue
        statement = text[text.rfind(". ", 0, found.start()) + 1 :][:400].strip()
        paper.license_statement = paper.license_statement or statement
        if url := _licence_url(text[found.start() :][:300]):
            paper.license, paper.license_statement = url, statement
            paper.confidence["license"] = 0.95
            return


def _licence_url(text: str) -> str:
    """Without a printed version there is no one licence to name, and only the statement is kept."""
    if url := _LICENCE_URL.search(text):
        return f"https://creativecommons.org/{url[1]}/{url[2]}/{url[3]}{url[4] or ''}/"
    if re.search(r"\bCC[ -]?0\b", text[:60]):
        return "https://creativecommons.org/publicdomain/zero/1.0/"
    version = re.search(r"\b[1-4]\.[05]\b", text[:130])
    if not version or not re.search(r"\bBY\b|Attribution|Namensnennung", text[:130], re.IGNORECASE):
        return ""
    parts = [
        part for part, sign in _LICENCE_PARTS.items() if re.search(sign, text[:130], re.IGNORECASE)
    ]
    return f"https://creativecommons.org/licenses/{'-'.join(['by', *parts])}/{version[0]}/"


def _publisher_signs(paper: Paper, lines: list[str]) -> list[str]:
    """The lines that show a publisher's hand, unless the file calls itself a manuscript."""
    if any(terms("manuscript").occur_in(text) and "posted online" not in text for text in lines):
        return []
    signs = [
        text
        for text in lines
        if _PRICE_CODE.search(text)
        or terms("production").occur_in(text)
        or (_COPYRIGHT.search(text) and terms("publisher").occur_in(text))
        or (paper.venue and paper.venue in text and re.search(_VOLUME, text))
    ]
    return list(dict.fromkeys(text[:200] for text in signs))[:5]
