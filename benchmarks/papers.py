"""Pages per CPU-second of the paper extractor, against pdfminer.six's bare text extraction.

    python -m benchmarks.papers [FOLDER_OF_PDFS]

Without a folder, it reads generated two-column papers.
"""

import argparse
import io
import logging
import time
from collections.abc import Callable
from pathlib import Path

from pdfminer.high_level import extract_text

from extractor.papers import PaperOptions, Status, extract_paper
from tests.support.papers import whole_paper


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    folder = parser.parse_args().folder
    if folder:
        documents = [path.read_bytes() for path in sorted(folder.glob("*.pdf"))]
    else:
        documents = [whole_paper(sections) for sections in range(10, 40, 3)]
    logging.getLogger("pdfminer").setLevel(logging.ERROR)

    # This first pass also loads the models, and leaves out the files that would fail early.
    papers = [(data, extract_paper(data)) for data in documents]
    documents = [data for data, paper in papers if paper.status is Status.OK]
    pages = sum(paper.page_count for _, paper in papers)
    readers: dict[str, Callable[[bytes], object]] = {
        "pdfminer.six, text only": lambda data: extract_text(io.BytesIO(data)),
        "harvester, whole paper": extract_paper,
        "harvester, header only": lambda data: extract_paper(data, PaperOptions(header_only=True)),
    }
    print(f"{len(documents)} documents, {pages} pages")
    baseline = 0.0
    for name, read in readers.items():
        seconds = _cpu_seconds(read, documents)
        baseline = baseline or seconds
        print(
            f"{name:24} {pages / seconds:6.1f} pages/s {seconds / len(documents):6.2f} s/document "
            f"{baseline / seconds:5.1f} x"
        )


def _cpu_seconds(read: Callable[[bytes], object], documents: list[bytes]) -> float:
    start = time.process_time()
    for data in documents:
        read(data)
    return time.process_time() - start


if __name__ == "__main__":
    main()
