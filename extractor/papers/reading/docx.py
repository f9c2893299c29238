"""Word's DOCX files."""

import io
import lzma
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from extractor.papers.failure import UnreadableDocumentError
from extractor.papers.layout import Document, Font
from extractor.papers.numbering import roman_numeral
from extractor.papers.paper import Status
from extractor.papers.reading.typesetting import Paragraph, Run, typeset

_Element = etree._Element
_MAX_PART_BYTES = 50_000_000
_MAX_STYLE_DEPTH = 12
_SPECIAL_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")
# zipfile passes on the errors of each decompressor, and of seeking to a wrong offset.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, etree.XMLSyntaxError),
    *(EOFError, OSError, RuntimeError, ValueError),
)


def read_docx(data: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            main = min(name for name in archive.namelist() if name.startswith("word/document"))
            others = (f"word/{name}.xml" for name in ("styles", "numbering", "footnotes"))
            body, *definitions = (_part(archive, name) for name in (main, *others))
    except _DAMAGE as error:
        raise UnreadableDocumentError(
            Status.DAMAGED, f"the DOCX file is damaged: {error}"
        ) from error
    pages = typeset(_Reader(*definitions).paragraphs(body))
    return Document(pages=pages, page_count=len(pages))


def _part(archive: zipfile.ZipFile, name: str) -> _Element:
    if name not in archive.namelist():
        return etree.Element("missing")
    if archive.getinfo(name).file_size > _MAX_PART_BYTES:
        raise UnreadableDocumentError(
            Status.TOO_LARGE, f"{name} is larger than {_MAX_PART_BYTES // 10**6} MB"
        )
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(archive.read(name), parser)
    # Text boxes are stored twice, and moved text stays in its old place.
    etree.strip_elements(root, "{*}Fallback", "{*}moveFrom", "{*}del", with_tail=False)
    return root


def _attribute(element: _Element, name: str = "val") -> str:
    return next((str(v) for key, v in element.items() if str(key).endswith(f"}}{name}")), "")


def _value(parents: list[_Element], path: str) -> str | None:
    """The value of a property such as "rPr/sz", from the first of `parents` that has it."""
    query = "/".join(f"{{*}}{step}" for step in path.split("/"))
    found = (parent.find(query) for parent in parents)
    return next((_attribute(element) for element in found if element is not None), None)


class _Reader:
    def __init__(self, styles: _Element, numbering: _Element, footnotes: _Element) -> None:
        self._styles = {_attribute(style, "styleId"): style for style in styles.iter("{*}style")}
        self._defaults = [s for s in self._styles.values() if _attribute(s, "default") == "1"][:1]
        self._defaults += styles.iter("{*}rPrDefault")
        abstract = {_attribute(a, "abstractNumId"): a for a in numbering.iter("{*}abstractNum")}
        self._lists = {
            _attribute(num, "numId"): abstract.get(_value([num], "abstractNumId") or "")
            for num in numbering.iter("{*}num")
        }
        self._counters: dict[str, list[int]] = defaultdict(lambda: [0] * 9)
        self._footnotes = {_attribute(note, "id"): note for note in footnotes.iter("{*}footnote")}
        self._footnote_count = 0

    def paragraphs(self, root: _Element) -> Iterator[Paragraph]:
        for element in root.iter("{*}p"):
            inherited = [*self._chain(_value([element], "pPr/pStyle")), *self._defaults]
            paragraph = Paragraph()
            for run in element.iter("{*}r"):
                if next(run.iterancestors("{*}p")) is element:
                    self._add_run(paragraph, run, inherited)
            if paragraph.runs and (label := self._list_label([element, *inherited])):
                paragraph.runs.insert(0, Run(f"{label} ", paragraph.runs[0].font))
            yield paragraph

    def _chain(self, style_id: str | None) -> list[_Element]:
        chain: list[_Element] = []
        while style_id in self._styles and len(chain) < _MAX_STYLE_DEPTH:
            chain.append(self._styles[style_id])
            style_id = _value(chain[-1:], "basedOn")
        return chain

    def _add_run(self, paragraph: Paragraph, run: _Element, inherited: list[_Element]) -> None:
        parents = [run, *self._chain(_value([run], "rPr/rStyle")), *inherited]
        bold, italic, capitals, hidden = (
            _value(parents, f"rPr/{name}") not in (None, *_OFF)
            for name in ("b", "i", "caps", "vanish")
        )
        half_points = _value(parents, "rPr/sz") or ""
        font = Font(
            "docx",
            max(int(half_points) / 2, 1.0) if half_points.isdecimal() else 10.0,
            bold,
            italic,
        )
        raised = _value(parents, "rPr/vertAlign") == "superscript"
        for child in () if hidden else run.iterchildren("{*}*"):
            name = etree.QName(child).localname
            if name == "footnoteReference":
                self._add_footnote(paragraph, _attribute(child, "id"), font)
            elif text := (child.text if name == "t" else _SPECIAL_CHARACTERS.get(name)):
                paragraph.runs.append(Run(text.upper() if capitals else text, font, raised))

    def _add_footnote(self, paragraph: Paragraph, note_id: str, font: Font) -> None:
        if (note := self._footnotes.pop(note_id, None)) is None:
            return
        self._footnote_count += 1
        mark = Run(str(self._footnote_count), font, raised=True)
        paragraph.runs.append(mark)
        runs = [run for part in self.paragraphs(note) for run in part.runs]
        paragraph.footnotes.append(
            Paragraph([mark._replace(font=runs[0].font), *runs] if runs else [])
        )

    def _list_label(self, parents: list[_Element]) -> str:
        """The number that Word would print, which is not in the text."""
        list_id, depth = (
            _value(parents, "pPr/numPr/numId") or "",
            _value(parents, "pPr/numPr/ilvl") or "0",
        )
        definition = self._lists.get(list_id)
        levels = [] if definition is None else definition.findall("{*}lvl")[:9]
        if not depth.isdecimal() or int(depth) >= len(levels):
            return ""
        level, counters = int(depth), self._counters[list_id]
        counters[level:] = [counters[level] + 1] + [0] * (8 - level)
        if _value([levels[level]], "numFmt") == "bullet":
            return "•"

        def number(placeholder: re.Match[str]) -> str:
            index = min(int(placeholder[1]) - 1, level)
            return _formatted(max(counters[index], 1), _value([levels[index]], "numFmt") or "")

        return re.sub(r"%([1-9])", number, _value([levels[level]], "lvlText") or "")


def _formatted(number: int, style: str) -> str:
    if style.endswith("Roman"):
        text = roman_numeral(number)
    elif style.endswith("Letter"):
        text = chr(ord("A") + (number - 1) % 26)
    else:
        text = str(number)
    return text.lower() if style.startswith("lower") else text
