"""A picture of a PDF's first page. This runs in a worker, so it imports little."""

import io

from harvester.core.file_store import FileStore

_WIDTH, _MAX_HEIGHT = 1000, 1600


def first_page_picture(store: FileStore, name: str) -> bytes:
    """As JPEG."""
    import pypdfium2

    with pypdfium2.PdfDocument(store.read(name)) as document:
        page = document[0]
        width, height = page.get_size()
        picture = page.render(scale=min(_WIDTH / width, _MAX_HEIGHT / height)).to_pil()
        output = io.BytesIO()
        picture.convert("RGB").save(output, "JPEG", quality=80)
    return output.getvalue()
