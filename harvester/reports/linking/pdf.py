"""Link annotations on a copy of a PDF. Its pages and its own links stay as they are."""

import io
from collections import defaultdict
from collections.abc import Sequence

import pikepdf
from pikepdf import Array, Dictionary, Name

from citation_styles import Record
from extractor.papers import Anchor, Place
from harvester.reports.linking.plan import LinkingError

_BLUE = (0.1, 0.35, 0.8)
_BORDER_WIDTH = 0.5
_MARGIN = 0.75


def link_pdf(
    data: bytes, anchors: Sequence[Anchor], references: Sequence[Record], targets: Sequence[str]
) -> tuple[bytes, int, int]:
    """The copy, and the numbers of anchors and of references that became links."""
    places = [Place(*box) if (box := entry.custom.get("place")) else None for entry in references]
    try:
        with pikepdf.open(io.BytesIO(data)) as pdf:
            pages = dict(enumerate(pdf.pages, 1))
            inward = [
                (anchor.place, _go_to(pages[entry.page], entry))
                for anchor in anchors
                if anchor.place and (entry := places[anchor.reference])
                if anchor.place.page in pages and entry.page in pages
            ]
            outward = [
                (place, Dictionary(S=Name.URI, URI=url))
                for place, url in zip(places, targets, strict=True)
                if url and place and place.page in pages
            ]
            _annotate(pdf, pages, inward + outward)
            copy = io.BytesIO()
            # What the publisher allows and forbids holds for the copy too.
            pdf.save(copy, encryption=pdf.is_encrypted, fix_metadata_version=False)
    except (pikepdf.PdfError, pikepdf.PasswordError) as error:
        cause = str(error).rpartition(": ")[2]
        raise LinkingError(f"the PDF cannot be rewritten: {cause}") from error
    return copy.getvalue(), len(inward), len(outward)


def _go_to(page: pikepdf.Page, place: Place) -> Dictionary:
    """Brings the corner at which the entry starts to the top of the window."""
    turn = page.obj.get(Name.Rotate, 0)
    degrees = turn % 360 if isinstance(turn, int) else 0
    x = place.right if degrees in (180, 270) else place.left
    y = place.bottom if degrees in (90, 180) else place.top
    return Dictionary(S=Name.GoTo, D=Array([page.obj, Name.XYZ, x, y, None]))


def _annotate(
    pdf: pikepdf.Pdf, pages: dict[int, pikepdf.Page], links: list[tuple[Place, Dictionary]]
) -> None:
    added = defaultdict(list)
    for (number, left, bottom, right, top), action in links:
        annotation = Dictionary(
            Type=Name.Annot,
            Subtype=Name.Link,
            Rect=[left - _MARGIN, bottom, right + _MARGIN, top],
            Border=[0, 0, _BORDER_WIDTH],
            C=_BLUE,
            A=action,
        )
        added[number].append(pdf.make_indirect(annotation))
    for number, annotations in added.items():
        page = pages[number].obj
        own = page.get(Name.Annots)
        # Later annotations lie on top, so the paper's own links keep working.
        page.Annots = Array([*annotations, *(own if isinstance(own, Array) else ())])
