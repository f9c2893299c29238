"""The citation graph as GraphML or CSV."""

import csv
import io
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from citation_styles import Record
from citation_styles.formats.markup import add_element
from citation_styles.formats.table import as_text
from citation_styles.formats.text import one_line
from harvester.catalogue.query.links import CitationGraph

_GRAPHML = "http://graphml.graphdrawing.org/xmlns"
_ATTRIBUTES = ("title", "authors", "year", "container", "doi")


def write_graphml(graph: CitationGraph, stream: BinaryIO) -> None:
    root = etree.Element(f"{{{_GRAPHML}}}graphml", nsmap={None: _GRAPHML})
    for name in _ATTRIBUTES:
        kind = "int" if name == "year" else "string"
        add_element(
            root, "key", **{"id": name, "for": "node", "attr.name": name, "attr.type": kind}
        )
    body = add_element(root, "graph", id="citations", edgedefault="directed")
    for record in graph.records:
        node = add_element(body, "node", id=record.id)
        for name, value in zip(_ATTRIBUTES, _values(record), strict=True):
            if value:
                add_element(node, "data", value, key=name)
    for citing, cited in graph.edges:
        add_element(body, "edge", source=citing, target=cited)
    stream.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def write_csv(graph: CitationGraph, stream: BinaryIO) -> None:
    """One row for each citation. `source` and `target` are the names that graph tools expect."""
    cells = {record.id: [as_text(value) for value in _values(record)] for record in graph.records}
    ends = ("source", "target")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*ends, *(f"{end}_{name}" for end in ends for name in _ATTRIBUTES)])
    writer.writerows(
        [citing, cited, *cells[citing], *cells[cited]] for citing, cited in graph.edges
    )
    stream.write(text.getvalue().encode())


def _values(record: Record) -> Iterator[str]:
    names = "; ".join(name.inverted() for name in record.authors or record.editors)
    for name in _ATTRIBUTES:
        yield one_line(names if name == "authors" else str(getattr(record, name) or ""))
