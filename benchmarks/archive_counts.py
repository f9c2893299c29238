"""Compare what harvester reads from a folder of archives and logs with its expected.json.

    python -m benchmarks.archive_counts FOLDER

expected.json maps each file's path to its counts: `html`, `pdf`, and optionally `revisit_html`,
`resource_html` and `decoded_bytes`. They go by declared type and status 200 alone, whereas
harvester also drops what is cut and guesses what is undeclared. Such a difference is counted
and shown as explained; any other makes the exit status 1.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from harvester.core.captures import Failure
from harvester.sources.archives.compression import CUT_SHORT
from harvester.sources.archives.discovery import find_archives
from harvester.sources.archives.records import ArchiveRecord, open_archive
from harvester.sources.archives.responses import response_in
from harvester.sources.archives.selection import DEFAULT_MAX_BYTES, HTML_TYPES
from harvester.sources.crawl_logs import LogEntry, read_crawl_log

COUNTS = ("html", "pdf", "revisit_html", "revisit_pdf", "resource_html", "resource_pdf")


@dataclass
class Reading:
    counts: Counter[str] = field(default_factory=Counter)
    # How far `html` and `pdf` together may differ, and why.
    allowance: int = 0
    reason: str = ""


def count_archive(path: Path) -> Reading:
    reading = Reading()
    for file in find_archives([str(path)]):
        if isinstance(file, Failure):
            sys.exit(str(file))
        with open_archive(file.path) as archive:
            for record in archive.records(archive.size, lambda _: True):
                if isinstance(record, ArchiveRecord):
                    count_record(record, reading.counts)
                elif CUT_SHORT in record.reason:
                    reading.allowance -= 1
                    reading.reason = "a record that is cut off is reported and dropped"
    return reading


def count_record(record: ArchiveRecord, counts: Counter[str]) -> None:
    response = response_in(record)
    if not response or response.status != 200:
        return
    if response.media_type not in (*HTML_TYPES, "application/pdf"):
        return
    kind = "html" if response.media_type in HTML_TYPES else "pdf"
    if record.kind != "response":
        counts[f"{record.kind}_{kind}"] += 1
    elif not isinstance(capture := response.capture(DEFAULT_MAX_BYTES), Failure):
        counts.update({kind: 1, "decoded_bytes": len(capture.body)})


def count_log(path: Path) -> Reading:
    entries = [e for e in read_crawl_log(path) if isinstance(e, LogEntry) and not e.reason_to_skip]
    reading = Reading(Counter(str(entry.kind) for entry in entries))
    if any(entry.media_type for entry in entries):
        reading.allowance = sum(entry.media_type is None for entry in entries)
        reading.reason = "where the log gives no type, the URL decides"
    return reading


def compare(expected: dict[str, int], reading: Reading) -> tuple[bool, str]:
    """Whether the reading is acceptable, and what to say about it."""
    names = [*COUNTS, *(["decoded_bytes"] if "decoded_bytes" in expected else [])]
    gaps = {name: reading.counts[name] - expected.get(name, 0) for name in names}
    shown = ", ".join(f"{name} {gap:+}" for name, gap in gaps.items() if gap)
    if not shown:
        return True, "same"
    others = any(gaps[name] for name in COUNTS[2:])
    if reading.allowance and gaps["html"] + gaps["pdf"] == reading.allowance and not others:
        return True, f"explained: {shown}: {reading.reason}"
    return False, f"DIFFERENT: {shown}"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    unexplained = 0
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        count = count_log if "lines" in expected else count_archive
        acceptable, verdict = compare(expected, count(folder / name))
        unexplained += not acceptable
        print(f"{name:45} {verdict}")
    print(f"{unexplained} unexplained differences")
    return int(unexplained > 0)


if __name__ == "__main__":
    sys.exit(main())
