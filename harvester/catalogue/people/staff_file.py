"""Reading the staff list as a personnel office sends it: a workbook, or CSV."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from functools import cache
from pathlib import Path

from citation_styles import Name
from citation_styles.formats import BrokenEntry, FormatError
from citation_styles.formats.table import Table, read_table
from citation_styles.names import parse_name, parse_names
from citation_styles.text.decoding import decode
from citation_styles.text.folding import fold
from harvester.catalogue.people.staff import StaffList, StaffMember
from harvester.catalogue.people.word_lists import meanings
from harvester.catalogue.people.workbook import is_workbook, sheets_as_csv
from harvester.core.config.delivery import DeliveryConfig
from harvester.core.errors import UsageError

MAX_BYTES = 20 * 2**20
_LONGEST_HEADING = 60
_UNIT_COLUMNS = ("faculty", "department", "institute", "unit", "chair")
# No ORCID starts with eight zeros.
_ORCID = re.compile(
    r"(?:.*orcid\.org/)?(?!0000\W?0000)(\d{4})\W?(\d{4})\W?(\d{4})\W?(\d{3}[\dX])/?", re.I
)
_GND = re.compile(r"(?:.*/gnd/|\(DE-588\))?(\d{7,9}-?[\dX])/?", re.I | re.ASCII)
_GROUPED_DIGITS = re.compile(r"(?<=\d)[.,'’\s](?=\d{3})")
_YEAR = re.compile(r"(?<!\d)(?:1[89]|2\d|99)\d\d(?!\d)")
_SHORT_DATE = re.compile(r"\d\d?[./-](?:\d\d?|[^\W\d]{3,4})[./-](\d\d)")
# "412 Beschäftigte", "Stand: 1.3.2025"
_COUNT_OR_DATE = re.compile(r"\d++ [^\W\d]++$|[^\W\d]++: ?\d")
_COMPACT_DATE = re.compile(r"((?:19|2\d|99)\d\d)[01]\d[0-3]\d")
_SERIAL_DATE = re.compile(r"[1-6]\d{4}")
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_LAST_SHORT_YEAR = 49
_NUMBER_FORMAT = re.compile(r"^(\d{1,2})[.,'’\s]?(\d{3})(?:[.,]00?)?$")


def configured_staff(rules: DeliveryConfig) -> StaffList | None:
    path = rules.staff_list
    return read_staff_list(path, rules.staff_list_encoding) if path else None


def read_staff_list(path: Path, encoding: str = "") -> StaffList:
    """Raises UsageError if the file as a whole is of no use."""
    members: list[StaffMember] = []
    notes: list[str] = []
    faults: list[str] = []
    try:
        for place, table in _tables(path, encoding, notes):
            members += _members(table, place, faults)
    except FormatError as error:
        raise UsageError(f"delivery.staff_list: {path}: {error}") from None
    if not members:
        cause = faults[0] if faults else f"{path}: it names nobody"
        raise UsageError(f"delivery.staff_list: {cause}; fill it in, or remove this key")
    return StaffList(members, notes + faults)


def _tables(path: Path, encoding: str, notes: list[str]) -> list[tuple[str, Table]]:
    """Each sheet that has a column of names, and what messages call it."""
    data = _bytes_of(path)
    if is_workbook(data):
        texts = {f"{path}, sheet {name}": text for name, text in sheets_as_csv(data)}
    else:
        decoded = decode(data, encoding)
        texts = {str(path): decoded.text}
        if remark := decoded.remark("delivery.staff_list_encoding"):
            notes.append(f"{path}: {remark}")
    tables, cause = [], "it is empty"
    for place, text in texts.items():
        try:
            table = read_table(text, _column)
            if table.keys.isdisjoint(("name", "family")):
                raise FormatError("no column of names")
        except FormatError as error:
            cause = str(error)
            notes.append(f"{place}: not used: {error}")
            continue
        if table.unused:
            notes.append(f"{place}: columns that are not used: {', '.join(table.unused)}")
        tables.append((place, table))
    if not tables:
        raise FormatError(f"{cause}; use the headings Family name and Given name")
    return tables


def _column(heading: str) -> str | None:
    """Offices word the start and end of employment in many ways, from a few words."""
    if key := meanings("staff_columns").get(heading):
        return key
    letters = heading.replace(" ", "")
    edges = ("from", "to") if len(letters) <= _LONGEST_HEADING else ()
    return next((edge for edge in edges if _dating(edge).fullmatch(letters)), None)


@cache
def _dating(edge: str) -> re.Pattern[str]:
    words = meanings("employment_words")
    own, other = ("|".join(w for w in words if words[w] == key) for key in (edge, "other"))
    return re.compile(f"(?:{other})*(?:{own})(?:{own}|{other})*")


def _bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        advice = "a relative path starts at the configuration file"
        raise FormatError(f"{error.strerror}; {advice}") from None
    if len(data) > MAX_BYTES:
        raise FormatError(f"larger than {MAX_BYTES >> 20} MB")
    return data


def _members(table: Table, place: str, problems: list[str]) -> Iterator[StaffMember]:
    for row in table.rows:
        faults = [row.reason] if isinstance(row, BrokenEntry) else []
        if not isinstance(row, BrokenEntry) and not _is_total(row.cells):
            yield from filter(None, [_member(row.cells, table.keys, faults)])
        problems += [f"{place}, line {row.line}: {fault}" for fault in faults]


def _is_total(cells: Mapping[str, str]) -> bool:
    """As "Total", "Summe Fakultät II" or "Physik Ergebnis". Mr Sum has a given name."""
    if any(map(str.isalpha, cells.get("given", ""))) and cells.keys() & {"family", "name"}:
        return False
    written = cells.get("family") or cells.get("name") or next(iter(cells.values()), "")
    kinds = [meanings("staff_cells").get(word) for word in fold(written).split()]
    is_count = "given" not in cells and _COUNT_OR_DATE.match(written)
    return "total" in kinds or kinds == ["total_or_name"] or bool(is_count)


def _member(
    cells: Mapping[str, str], columns: frozenset[str], faults: list[str]
) -> StaffMember | None:
    """A wrong identifier costs only itself; without name or years the row is of no use."""
    try:
        name, years = _name(cells, columns), _years(cells)
    except ValueError as error:
        faults.append(str(error))
        return None
    identifiers = {"orcid": _orcid(cells.get("orcid", "")), "gnd": _gnd(cells.get("gnd", ""))}
    faults += [
        f"{cells[key]} is no valid {key.upper()}"
        for key, value in identifiers.items()
        if not value and any(map(str.isdigit, cells.get(key, "")))
    ]
    units = (" ".join(cells.get(key, "").split()) for key in _UNIT_COLUMNS)
    named = tuple(dict.fromkeys(unit for unit in units if fold(unit) not in ("", "n a")))
    return StaffMember(name, identifiers["orcid"], identifiers["gnd"], *years, named)


def _name(cells: Mapping[str, str], columns: frozenset[str]) -> Name:
    # Beside "Vorname", a column "Name" holds the family name.
    written = cells.get("family") or cells.get("name", "")
    if not any(map(str.isalpha, written)):
        raise ValueError("no family name")
    is_divided = "given" in columns and "," not in written
    whole = f"{written}, {cells.get('given', '')}" if is_divided else written
    # The reader of lists drops academic titles, but may take one long name for two.
    names = parse_names(whole)
    name = names[0] if len(names) == 1 else parse_name(whole)
    return name if name.family else Name(family=written, given=cells.get("given", ""))


def _years(cells: Mapping[str, str]) -> tuple[int | None, int | None]:
    first, last = _period(cells.get("years", ""))
    first, last = _year(cells.get("from", "")) or first, _year(cells.get("to", "")) or last
    if first and last and first > last:
        raise ValueError(f"the employment ends in {last}, before it begins")
    return first, last


def _period(text: str) -> tuple[int | None, int | None]:
    """As in "2009-2017", "2009-", "seit 2009", "bis 2017" or "2009"."""
    years = [int(year) for year in _YEAR.findall(text)]
    if len(years) != 1:
        return (years[0], years[-1]) if years else (_year(text), None)
    before, _, after = (part.strip() for part in text.partition(str(years[0])))
    opening = meanings("staff_cells").get(fold(before).partition(" ")[0])
    if opening == "until" or before in ("-", "–"):
        return None, years[0]
    if short := re.fullmatch(r"[-–/]\s*(\d\d)", after):
        return years[0], years[0] + (int(short[1]) - years[0]) % 100
    return years[0], None if after or opening == "since" else years[0]


def _year(cell: str) -> int | None:
    text = _NUMBER_FORMAT.sub(r"\1\2", cell)
    # Personnel systems write no date as 00.00.0000.
    if not fold(text).strip("0 ") or meanings("staff_cells").get(fold(text)) == "still_employed":
        return None
    if year := _YEAR.search(text):
        return int(year[0])
    if compact := _COMPACT_DATE.fullmatch(text):
        return int(compact[1])
    if _SERIAL_DATE.fullmatch(text):
        return (_EXCEL_DAY_ZERO + timedelta(days=int(text))).year
    if short := _SHORT_DATE.fullmatch(text):
        return int(short[1]) + (2000 if int(short[1]) <= _LAST_SHORT_YEAR else 1900)
    raise ValueError(f"{cell} is no year or date")


def _orcid(text: str) -> str:
    # A spreadsheet takes an ORCID without hyphens for a number, and drops its leading zeros.
    if not (match := _ORCID.fullmatch(text.zfill(16) if text.isdigit() else text)):
        return ""
    orcid = "-".join(match.groups()).upper()
    total = 0
    for digit in orcid.replace("-", "")[:-1]:
        total = (total + int(digit)) * 2
    return orcid if orcid[-1] == "0123456789X"[(12 - total) % 11] else ""


def _gnd(text: str) -> str:
    # A spreadsheet takes most GNDs for numbers, and formats them so.
    text = _GROUPED_DIGITS.sub("", re.sub(r"[.,]00?$", "", text))
    return match[1].upper() if (match := _GND.fullmatch(text)) else ""
