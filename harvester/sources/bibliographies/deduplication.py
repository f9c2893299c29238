"""Bibliography files merged into one list of works, without a catalogue."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from citation_styles.formats import BrokenEntry, FormatError
from citation_styles.formats.registry import Remark, read_file
from citation_styles.record import Record
from harvester.catalogue.matching import cluster, merge_records, without_container_dois


def read_files(
    paths: Iterable[Path], report: Remark, encoding: str = "", remark: Remark | None = None
) -> list[Record]:
    """The records of all files, each with an id of its own. What is unreadable is reported.

    An id that is missing or not unique is qualified by the file and, if need be, the position.
    """
    found = [
        (path, position, record)
        for path in dict.fromkeys(paths)
        for position, record in _numbered_records(path, report, encoding, remark)
    ]
    overall = Counter(record.id for _, _, record in found)
    in_file = Counter((path, record.id) for path, _, record in found)
    for path, position, record in found:
        if not record.id or in_file[path, record.id] > 1:
            record.id = f"{path}:{record.id}#{position}"
        elif overall[record.id] > 1:
            record.id = f"{path}:{record.id}"
    return [record for _, _, record in found]


def _numbered_records(
    path: Path, report: Remark, encoding: str, remark: Remark | None
) -> Iterator[tuple[int, Record]]:
    position = 0
    try:
        for position, entry in enumerate(read_file(path, encoding, remark), start=1):
            if isinstance(entry, BrokenEntry):
                report(f"{path}: {entry}")
            else:
                yield position, entry
        if not position:
            report(f"{path}: the file holds no entries")
    except FormatError as error:
        report(f"{path}: {error}")


def deduplicate(records: list[Record]) -> list[Record]:
    """One record per work, under the id of its first member, in the order of the input.

    `custom` gets `members`, `origins`, and where there are any, `doubtful` and `versions`.
    """
    records = without_container_dois(records)
    clustering = cluster(records)
    works = [_merged([records[index] for index in group]) for group in clustering.groups]
    for key, links in ("doubtful", clustering.doubtful), ("versions", clustering.versions):
        for link in links:
            for one, other in (link.first, link.second), (link.second, link.first):
                related = {"id": works[other].id, "reason": link.verdict.reason.value}
                works[one].custom.setdefault(key, []).append(related)
    return works


def _merged(members: list[Record]) -> Record:
    work, origins = merge_records(members)
    work.id = members[0].id
    # The input may be the output of an earlier run.
    work.custom.pop("doubtful", None)
    work.custom.pop("versions", None)
    work.custom["members"] = [member.id for member in members]
    work.custom["origins"] = {name: members[index].id for name, index in origins.items()}
    return work
