"""Print a folder's label files as lines for training/pages/labels/, without the pages' text.

Write each as the corpus's lists/*.json, with every value verbatim, and with a `source` such as
{"file": "institutions/bamberg.warc.zst", "page": URL} or {"file": "pages-unlabelled", "page":
NAME}. To shorten a long list, add the byte ranges to keep: "kept": [[0, 9000], [52000, 54100]].
"""

import argparse
import json
import sys
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from citation_styles.text.decoding import encoding_of
from training.pages.labelled import VERBATIM, Original, originals, page_id, shortened, text_of


def stored_form(labels: dict[str, Any], original: Original) -> dict[str, Any]:
    """Raises ValueError if the page does not print a value."""
    kept = labels["source"].get("kept") or [[0, len(original.body)]]
    body = shortened(original.body, kept)
    encoding = encoding_of(body)
    text = text_of(body, encoding)

    def span(value: str) -> list[int]:
        """Of its first occurrence, since only the value is read back."""
        value = " ".join(value.split())
        if (start := text.find(value)) < 0:
            raise ValueError(f"{original.address} does not print {value!r}")
        return [start, start + len(value)]

    return {
        "source": labels["source"]["file"],
        "page": page_id(original.address),
        "sha256": sha256(original.body).hexdigest(),
        "kept": kept,
        "encoding": encoding,
        "language": labels["language"],
        "ignore": [span(title) for title in labels["ignore"]],
        "entries": [
            {
                "type": entry["type"],
                "year": entry["year"],
                "authors": [span(name) for name in entry["authors"]],
                **{field: span(entry[field]) for field in VERBATIM if entry.get(field)},
            }
            for entry in labels["entries"]
        ],
    }


def stored_lines(corpus: Path, folder: Path) -> Iterator[str]:
    files = (json.loads(path.read_text("utf-8")) for path in folder.glob("*.json"))
    wanted = {(labels["source"]["file"], labels["source"]["page"]): labels for labels in files}
    for source in sorted({source for source, _ in wanted}):
        for original in originals(corpus / source):
            if labels := wanted.pop((source, original.address), None):
                yield json.dumps(stored_form(labels, original), separators=(",", ":"))
    if wanted:
        source, page = min(wanted)
        raise ValueError(f"{corpus / source} lacks {page}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.pages.storing", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    try:
        lines = list(stored_lines(arguments.corpus, arguments.folder))
    except ValueError as error:
        sys.exit(str(error))
    sys.stdout.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    main()
