"""Write every labelled page into a folder for its origin, each with its labels beside it."""

import argparse
import json
from pathlib import Path

from training.pages import all_pages


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.pages", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    for origin, name, body, labels in all_pages(arguments.corpus):
        folder = arguments.folder / origin
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.html").write_bytes(body)
        labels.setdefault("source", {"path": f"{name}.html"})
        (folder / f"{name}.json").write_text(json.dumps(labels, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main()
