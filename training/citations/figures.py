"""Print the accuracy of the held-out predictions that `python -m training.citations` wrote."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

_BANDS = (0, 0.5, 0.8, 0.9, 0.95, 1.01)
_WANTED_CLEAN = 0.94


def figures(pages: Sequence[dict[str, Any]]) -> Iterator[str]:
    """Over the hits that hold a labelled entry: what is missed or is no entry is not counted."""
    records = [record for page in pages for record in page["records"] if "title" in record["right"]]
    fields = defaultdict(list)
    for record in records:
        for field, right in record["right"].items():
            fields[field].append(right)
    yield f"{len(records)} records of {sum(page['entries'] for page in pages)} labelled entries"
    yield ", ".join(f"{field} {fmean(rights):.3f}" for field, rights in fields.items())
    clean = np.array([all(record["right"].values()) for record in records])
    chances = np.array([record["record"]["custom"]["confidence"] for record in records])
    running = clean[(-chances).argsort(kind="stable")].cumsum() / np.arange(1, len(clean) + 1)
    share = (np.flatnonzero(running >= _WANTED_CLEAN).max(initial=-1) + 1) / len(clean)
    yield f"clean {clean.mean():.3f}; the most confident {share:.0%} are {_WANTED_CLEAN:.0%} clean"
    for low, high in pairwise(_BANDS):
        if len(band := clean[(low <= chances) & (chances < high)]):
            yield f"confidence from {low:.2f}: {len(band):5} records, {band.mean():.3f} clean"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training.citations.figures", description=__doc__
    )
    parser.add_argument("predictions", type=Path)
    folders = defaultdict(list)
    with parser.parse_args().predictions.open(encoding="utf-8") as lines:
        for page in map(json.loads, lines):
            folders[page["page"].partition("/")[0]].append(page)
    for folder, pages in folders.items():
        print(f"{folder}:", *figures(pages), sep="\n  ")


if __name__ == "__main__":
    main()
