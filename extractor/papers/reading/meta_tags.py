"""What an HTML article declares in `citation_*` tags, whose order ties addresses to authors."""

from selectolax.lexbor import LexborHTMLParser

from citation_styles.names import parse_name
from citation_styles.text.dates import YEAR
from citation_styles.text.identifiers import normalize_doi
from extractor.papers.paper import Author, Paper


def read_meta_tags(tree: LexborHTMLParser) -> Paper:
    paper = Paper()
    for tag in tree.css("meta[name][content]"):
        name = (tag.attributes["name"] or "").lower()
        value = " ".join((tag.attributes["content"] or "").split())
        if value and name.startswith("citation_"):
            _take(paper, name.removeprefix("citation_"), value)
    return paper


def _take(paper: Paper, name: str, value: str) -> None:
    match name:
        case "title":
            paper.title = value
        case "author":
            paper.authors.append(Author.named(parse_name(value)))
        case "author_institution" if paper.authors:
            paper.authors[-1].affiliations.append(value)
        case "author_email" if paper.authors:
            paper.authors[-1].email = value
        case "doi":
            paper.doi = normalize_doi(value)
        case "keywords" | "keyword":
            paper.keywords += filter(None, map(str.strip, value.split(";")))
        case "journal_title" | "conference_title" | "inbook_title":
            paper.venue = value
        case "publication_date" | "date" if year := YEAR.search(value):
            paper.year = int(year[0])
