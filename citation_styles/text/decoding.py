"""Text files as people save them."""

import codecs

# UTF-32 first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 4096
_WINDOWS_1252_FALLBACK = "harvester-windows-1252"


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, with or without a mark; all line ends become LF."""
    if encoding := _wide_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        text = data.decode("utf-8", _WINDOWS_1252_FALLBACK)
    # Files joined with `cat` carry marks in the middle, too.
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 16 and max(even, odd) > 4 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _read_as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    # Byte by byte, so that a file edited in two programs keeps both kinds of umlaut.
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS_1252_FALLBACK, _read_as_windows_1252)
