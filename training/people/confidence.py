"""How the share of clean records rises with a threshold on their confidence.

    python -m training.people.confidence HELD_OUT.jsonl

The file comes from `python -m training.citations --held-out`.
"""

import json
import sys
from pathlib import Path

_THRESHOLDS = (0.0, 0.7, 0.78, 0.82, 0.85, 0.9, 0.95)


def main() -> None:
    pages = map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines())
    # The real pages whose labels give type, volume and pages.
    lists = [page for page in pages if page["page"].startswith(("lists/", "further/"))]
    judged = [
        (found["record"]["custom"]["confidence"], all(found["right"].values()))
        for page in lists
        for found in page["records"]
        if found["right"]
    ]
    entries = sum(page["entries"] for page in lists)
    for threshold in _THRESHOLDS:
        clean = [is_clean for confidence, is_clean in judged if confidence >= threshold]
        share, of_all = sum(clean) / len(clean), sum(clean) / entries
        print(f"{threshold:.2f}  clean {share:.3f}  yield {of_all:.3f}")


if __name__ == "__main__":
    main()
