"""Invented papers, set as PDF line by line."""

import io
import re

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

ROMAN, BOLD, ITALIC = "Times-Roman", "Times-Bold", "Times-Italic"
LEFT, RIGHT, GUTTER = 60, 535, 20

TITLE = "Moss Growth on Shaded Urban Walls"
ABSTRACT = (
    "We measured how quickly moss covers brick walls in four shaded courtyards. Walls that face "
    "north were covered twice as fast as all the others, and the age of the mortar mattered more "
    "than the amount of rain. These findings suggest that cleaning can be planned years ahead."
)
TEXT = (
    "The walls were visited once a month and each of them was photographed from the same spot. "
    "We then counted the squares of a grid that had turned green since the last visit, which "
    "gives a rate that can be compared between the courtyards and over the seasons of a year. "
)
GERMAN_TEXT = (
    "Die Mauern wurden einmal im Monat besucht und von derselben Stelle aus fotografiert, damit "
    "sich die Bilder vergleichen lassen. Danach haben wir gezählt, wie viele Felder des Gitters "
    "seit dem letzten Besuch grün geworden sind, und daraus eine Rate für den Hof berechnet. "
)
REFERENCES = [
    "Ashgrove, B. (2011). Lichens on limestone in the northern uplands and what they tell us "
    "about the air of the last century. Journal of Wall Studies, 4(2), 11-29.",
    "Brandauer, C., & Quill, A. (2014). Counting green squares. Urban Botany, 9(1), 101-118.",
    "Corvin, D. (2009). The shaded courtyard. Wexcombe: Wexcombe University Press.",
    "Dunmore, E., Ashgrove, B., & Corvin, D. (2018). Mortar as a habitat for mosses, ferns and "
    "other plants that nobody has planted there. Building Ecology, 21(3), 55-70.",
    "Eskildsen, F. (2020). Rain on brick. Urban Botany, 15(4), 301-322.",
    "Fairbrook, G. (2016). Photographing slow plants. Field Methods, 7(1), 1-14.",
]


class Pdf:
    """Writes downwards. In text, ^{...} is raised."""

    def __init__(self, size=(595, 842), **canvas_options):
        self._buffer = io.BytesIO()
        self.canvas = Canvas(self._buffer, pagesize=size, **canvas_options)
        self._height = size[1]
        self.y = 70
        self.left, self.right = LEFT, RIGHT
        self._column_top = None

    def line(self, text, size=10, font=ROMAN, *, x=None, centre=None, gap=0):
        """One line: at `x`, around `centre` (True: the column's), or at the margin."""
        if self.y + gap > self._height - 70:
            self._overflow()
        self.y += size * 1.2 + gap
        return self.beside(text, size, font, x=x, centre=centre)

    def beside(self, text, size=10, font=ROMAN, *, x=None, centre=None):
        """More text at the height of the last line."""
        parts = re.split(r"\^\{(.*?)\}", text)
        sizes = [size * (0.7 if index % 2 else 1) for index in range(len(parts))]
        widths = [stringWidth(part, font, own) for part, own in zip(parts, sizes, strict=True)]
        if centre:
            x = ((self.left + self.right) / 2 if centre is True else centre) - sum(widths) / 2
        x = self.left if x is None else x
        for index, part in enumerate(parts):
            self.canvas.setFont(font, sizes[index])
            self.canvas.drawString(x, self._height - self.y + 0.35 * size * (index % 2), part)
            x += widths[index]
        return self

    def paragraph(self, text, size=10, font=ROMAN, *, gap=0, inset=0, hanging=0):
        width = self.right - self.left - 2 * inset - hanging
        for index, line in enumerate(simpleSplit(text, font, size, width)):
            if self.y > self._height - 70:
                self._overflow()
            x = self.left + inset + hanging * (index > 0)
            self.line(line, size, font, x=x, gap=gap * (index == 0))
        return self

    def title(self, text=TITLE, size=18):
        return self.line(text, size, BOLD, centre=True, gap=14)

    def authors(self, text="Ada Quill and Milan Brandauer", size=12):
        return self.line(text, size, centre=True, gap=12)

    def abstract(self, text=ABSTRACT):
        self.line("Abstract", 11, BOLD, centre=True, gap=16)
        return self.paragraph(text, 9, gap=4, inset=30)

    def section(self, heading, text=TEXT * 3, size=12, font=BOLD):
        return self.line(heading, size, font, gap=12).paragraph(text, gap=5)

    def footnote(self, text, *, first=True):
        if first:
            self.y = self._height - 150
        return self.paragraph(text, 8)

    def references(self, entries=REFERENCES, heading="References", **options):
        if heading:
            self.line(heading, 12, BOLD, gap=12)
        self.y += 6 if heading else 24
        for entry in entries:
            self.paragraph(entry, 9, **{"hanging": 16} | options)
        return self

    def two_columns(self):
        self._column_top = self.y
        self.right = (LEFT + RIGHT - GUTTER) / 2
        return self

    def page(self):
        self.canvas.showPage()
        self.y, self.left, self.right = 70, LEFT, RIGHT
        return self.two_columns() if self._column_top else self

    def _overflow(self):
        if self._column_top and self.left == LEFT:
            self.y, self.left, self.right = self._column_top, self.right + GUTTER, RIGHT
        else:
            self.page()

    def bytes(self):
        self.canvas.save()
        return self._buffer.getvalue()


def whole_paper(sections=3, **canvas_options):
    """A plain article with every part."""
    pdf = Pdf(**canvas_options).title().authors("Ada Quill^{1} and Milan J. Brandauer^{2}")
    pdf.line("^{1}Department of Botany, Wexcombe University", 9, centre=True, gap=6)
    pdf.line("^{2}Institute for Building Research, Harnsted", 9, centre=True)
    pdf.line("{quill,brandauer}@example.edu", 9, centre=True).abstract()
    pdf.line("Keywords: moss, urban walls, mortar", 9, x=90, gap=8).two_columns()
    pdf.section(
        "1 Introduction", "Walls have been counted before [2], and often [3-5]. " + TEXT * 3
    )
    for number in range(2, sections):
        pdf.section(f"{number} Courtyard {chr(ord('A') + number % 26)} in Winter", TEXT * 8)
    pdf.section(f"{sections} Conclusion")
    return pdf.references([f"[{n}] {entry}" for n, entry in enumerate(REFERENCES, 1)]).bytes()
