"""An Excel workbook's sheets as CSV, so that one reader of tables serves both."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable

from citation_styles.formats import FormatError

_MAX_UNPACKED_BYTES = 100 * 2**20
_MAX_COLUMNS = 200
_ZIP, _OLD_OR_ENCRYPTED = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OR_ENCRYPTED))


def sheets_as_csv(data: bytes) -> list[tuple[str, str]]:
    """The name and text of each visible sheet that is not empty. Raises FormatError."""
    import openpyxl

    if not data.startswith(_ZIP):
        raise FormatError("an .xls file, or one with a password; save it as a plain .xlsx")
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > _MAX_UNPACKED_BYTES:
            raise ValueError(f"larger than {_MAX_UNPACKED_BYTES >> 20} MB when unpacked")
        # It warns of styles and extensions that it would lose in saving.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Some programs declare wrong ones.
                    sheets.append((sheet.title, _as_csv(sheet.iter_rows(values_only=True))))
    except Exception as error:  # A damaged workbook fails in any of a dozen ways.
        raise FormatError(f"not a readable .xlsx workbook ({error})") from None
    return [(name, text) for name, text in sheets if text.strip(";\n")]


def _as_csv(rows: Iterable[tuple[object, ...]]) -> str:
    # One line for each row, so that messages give the numbers that Excel shows.
    cells = [
        ["" if cell is None else " ".join(str(cell).split()) for cell in row[:_MAX_COLUMNS]]
        for row in rows
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=";", lineterminator="\n").writerows(cells)
    return text.getvalue()
