"""A work's full text as a PDF, typeset like a journal article."""

import io
import tomllib
from functools import partial
from pathlib import Path

from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

from tests.support.university.styles import apa
from tests.support.university.works import BY_KEY, INSTITUTES, NAME

_PROSE = tomllib.loads(Path(__file__).with_name("prose.toml").read_text("utf-8"))
_MARGIN = 80
_CITING_SECTION = 2


def _style(size, font="Times-Roman", **options):
    return ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.35, **options)


_TITLE = _style(19, "Times-Bold", alignment=TA_CENTER, spaceAfter=14)
_AUTHORS = _style(12, alignment=TA_CENTER, spaceAfter=8)
_ADDRESS = _style(9.5, "Times-Italic", alignment=TA_CENTER)
_HEADING = _style(13, "Times-Bold", spaceBefore=18, spaceAfter=6, keepWithNext=True)
_SUMMARY = _style(10, alignment=TA_JUSTIFY, spaceAfter=8)
_BODY = _style(11, alignment=TA_JUSTIFY)
_REFERENCE = _style(9.5, leftIndent=16, firstLineIndent=-16, spaceAfter=4)


def render_pdf(work):
    prose = _PROSE[work.language]
    output = io.BytesIO()
    # No dates and no compression, whose bytes depend on the zlib at hand.
    document = SimpleDocTemplate(
        output,
        pagesize=A4,
        leftMargin=_MARGIN,
        rightMargin=_MARGIN,
        topMargin=100,
        bottomMargin=100,
        title=work.title,
        author="; ".join(map(str, work.authors)),
        subject=f"doi:{work.doi}",
        creator=NAME["de"],
        invariant=True,
        pageCompression=False,
    )
    document.build(
        [*_front_matter(work, prose), *_sections(work, prose), *_references(work, prose)],
        onFirstPage=partial(_draw_imprint, work, prose),
        onLaterPages=_draw_page_number,
    )
    return output.getvalue()


def _front_matter(work, prose):
    institutes = list(dict.fromkeys(person.institute for person in work.authors))
    marks = {
        institute: f"<super>{number}</super>" if len(institutes) > 1 else ""
        for number, institute in enumerate(institutes, 1)
    }
    yield Paragraph(work.title, _TITLE)
    yield Paragraph(", ".join(f"{who}{marks[who.institute]}" for who in work.authors), _AUTHORS)
    for institute, mark in marks.items():
        name = INSTITUTES[institute][work.language]
        yield Paragraph(f"{mark}{name}, {NAME[work.language]}, {prose['country']}", _ADDRESS)
    yield Paragraph(", ".join(person.email for person in work.authors), _ADDRESS)
    yield Paragraph(prose["abstract"], _HEADING)
    yield Paragraph(work.abstract, _SUMMARY)
    yield Paragraph(f"<b>{prose['keywords']}:</b> {', '.join(work.keywords)}", _SUMMARY)


def _sections(work, prose):
    for number, (heading, text) in enumerate(prose["sections"], 1):
        sentences = [text.format(*work.keywords)]
        if number == _CITING_SECTION:
            sentences += _citing_sentences(work, prose)
        yield Paragraph(f"{number} {heading}", _HEADING)
        yield Paragraph(" ".join(sentences), _BODY)


def _citing_sentences(work, prose):
    for index, key in enumerate(work.cites):
        cited = BY_KEY[key]
        topic = cited.keywords[0] if cited.language == "en" else "the regional sources"
        yield prose["citing"][index].format(topic=topic, anchor=f"[{index + 1}]")


def _references(work, prose):
    if work.cites:
        yield Paragraph(prose["references"], _HEADING)
    for number, key in enumerate(work.cites, 1):
        yield Paragraph(f"[{number}] {apa(BY_KEY[key])}", _REFERENCE)


def _draw_imprint(work, prose, canvas, _document):
    source = " ".join(filter(None, (work.container or "Preprint", work.volume, f"({work.year})")))
    canvas.setFont("Helvetica", 8)
    canvas.drawString(_MARGIN, A4[1] - 50, f"{source} {work.pages}".strip())
    canvas.drawString(_MARGIN, A4[1] - 61, f"https://doi.org/{work.doi}")
    rights = prose["licence" if work.licensed else "reserved"]
    notice = Paragraph(f"© {work.year}. {rights}", _style(8, "Helvetica"))
    notice.wrap(A4[0] - 2 * _MARGIN, 30)
    notice.drawOn(canvas, _MARGIN, 50)


def _draw_page_number(canvas, document):
    canvas.setFont("Helvetica", 8)
    canvas.drawCentredString(A4[0] / 2, 50, str(document.page))
