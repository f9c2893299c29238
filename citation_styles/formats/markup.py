"""Writing and reading XML: any text can be written, and reading fetches and expands nothing."""

import re
from collections.abc import Callable, Iterable, Iterator

from lxml import etree

from citation_styles.formats.entries import (
    MAX_ENTRY_CHARACTERS,
    BrokenEntry,
    FormatError,
    LineCounter,
    oversized_entry,
)
from citation_styles.formats.text import one_line
from citation_styles.record import Record

Element = etree._Element

XSI = "http://www.w3.org/2001/XMLSchema-instance"
_NOT_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BREAKS_NOT_XML = re.compile("[\x0b\x0c]")
_PREFIX = re.compile(r"[<\s]([A-Za-z_][\w.-]*+):[A-Za-z_]", re.ASCII)


def xml_text(text: str) -> str:
    """The text without the characters that XML 1.0 cannot hold."""
    return _NOT_XML.sub("", _BREAKS_NOT_XML.sub(" ", text))


def add_element(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    """Append a child. A tag without a namespace gets that of its parent."""
    qualified = tag if tag.startswith("{") else etree.QName(etree.QName(parent).namespace, tag)
    child = etree.SubElement(
        parent, qualified, {name: xml_text(value) for name, value in attributes.items()}
    )
    child.text = xml_text(text) or None
    return child


def add_text(parent: Element, path: str, text: str, **attributes: str) -> None:
    """Append nested elements, such as "titleInfo/title", around the text, if there is any."""
    if text:
        *wrappers, tag = path.split("/") if not path.startswith("{") else (path,)
        for wrapper in wrappers:
            parent = add_element(parent, wrapper)
        add_element(parent, tag, text, **attributes)


def written_collection(opening: str, elements: Iterable[Element], closing: str) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n{opening}\n'
    for element in elements:
        yield etree.tostring(element, encoding="unicode", pretty_print=True)
    yield f"{closing}\n"


def parse_xml(data: bytes) -> Element:
    """The root of a document. Raises FormatError if it is ill-formed or declares entities."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise FormatError(f"invalid XML: {error.msg.partition(', line ')[0]}") from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise FormatError("the XML declares entities, which are never expanded")
    return root


def children(element: Element, path: str) -> list[Element]:
    """The elements at a path such as "titleInfo/title", in whatever namespace."""
    return element.findall("/".join(f"{{*}}{step}" for step in path.split("/")))


def text_in(element: Element) -> str:
    return one_line("".join(element.itertext()))


def texts(element: Element, path: str) -> list[str]:
    return list(filter(None, map(text_in, children(element, path))))


def first_text(element: Element, *paths: str) -> str:
    return next((text for path in paths for text in texts(element, path)), "")


def read_elements(
    text: str, name: str, convert: Callable[[Element], Record]
) -> Iterator[Record | BrokenEntry]:
    """Convert each element of this name. Each is parsed alone, so one fault costs one entry."""
    tags = re.compile(
        r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
        rf"|<(?P<slash>/?)(?:[\w.-]++:)?{name}(?:\s[^<>]*+)?>",
        re.DOTALL,
    )
    lines = LineCounter(text)
    unclosed = f"the <{name}> element is not closed"
    start: int | None = None
    for tag in tags.finditer(text):
        if tag["slash"] and start is None:
            yield BrokenEntry(lines.at(tag.start()), f"the <{name}> element has no opening tag")
        elif tag["slash"] and start is not None:
            yield _entry(text[start : tag.end()], lines.at(start), convert)
            start = None
        elif tag["slash"] == "" and not tag[0].endswith("/>"):
            if start is not None:
                yield BrokenEntry(lines.at(start), unclosed)
            start = tag.start()
    if start is not None:
        yield BrokenEntry(lines.at(start), unclosed)


def _entry(source: str, line: int, convert: Callable[[Element], Record]) -> Record | BrokenEntry:
    if len(source) > MAX_ENTRY_CHARACTERS:
        return oversized_entry(line)
    # Prefixes may be declared further out. Elements are found by local name, so any URI will do.
    prefixes = set(_PREFIX.findall(source)) - {"xml", "xmlns"}
    declarations = "".join(f' xmlns:{prefix}="urn:x:{prefix}"' for prefix in prefixes)
    try:
        wrapper = parse_xml(f"<entry{declarations}>{xml_text(source)}</entry>".encode())
    except FormatError as error:
        return BrokenEntry(line, str(error))
    record = convert(wrapper[0])
    record.raw = source
    return record


def source_of(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False)
