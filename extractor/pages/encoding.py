"""A page's encoding, decided as a browser does unless the bytes prove the declaration wrong."""

import codecs
import re

import webencodings

from citation_styles.text.decoding import decode_text

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE, b"<\0", b"\0<")
_HEADER_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w:.-]+)", re.IGNORECASE)
_PAGE_CHARSET = re.compile(
    rb"<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,50}?encoding)\s*=\s*[\"']?\s*([\w:.-]+)",
    re.IGNORECASE,
)
_COMMENT = re.compile(rb"<!--.{0,2000}?-->", re.DOTALL)
# Browsers scan 1,024 bytes, but start again when they meet a later declaration.
_DECLARATION_BYTES = 16_384
_SAMPLE_BYTES = 200_000
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_JAPANESE_ESCAPE = b"\x1b$B"
# The standard's names stand for Microsoft's larger character sets.
_SUPERSETS = {"shift_jis": "cp932", "gbk": "gb18030", "euc-kr": "cp949"}
_WIDE_CANDIDATES = ["cp1251", "koi8_r", "cp932", "euc_jp", "gb18030", "big5", "cp949", "cp1253"]
# Polish and Czech letters that Windows-1252 shows as symbols in the middle of a word.
_EASTERN_LETTERS = {
    "iso8859_2": re.compile(rb"[a-z][\xb1\xb6\xbe][a-z]"),
    "cp1250": re.compile(rb"[a-z][\xb3\xb9\xbf\x9f\x9d][a-z]|\xf8[\xed\xe1]|[a-z]\xec[a-z\xf8]"),
}
_MIN_EASTERN_LETTERS = 3


def to_utf8(body: bytes, content_type: str = "") -> bytes:
    """The page in UTF-8, without a byte-order mark."""
    if body.startswith(_WIDE_MARKS):
        return decode_text(body).encode()
    if body.isascii():
        if _JAPANESE_ESCAPE in body:
            return body.decode("iso2022_jp_ext", "replace").encode()
        return body
    try:
        body.decode("utf-8")
    except UnicodeDecodeError:
        return _decode_legacy(body, content_type).encode()
    # Text in any other encoding is hardly ever valid UTF-8, whatever the page declares.
    return body.removeprefix(codecs.BOM_UTF8)


def _decode_legacy(body: bytes, content_type: str) -> str:
    if _is_mostly_utf8(body):
        return decode_text(body)
    for codec in _declared_codecs(body, content_type):
        # Servers send Latin-1 by default, so it is believed only if the bytes agree.
        if codec not in ("utf-8", "cp1252") and not codec.startswith("utf-16"):
            text = body.decode(codec, "replace")
            if text.count("\ufffd") * 200 < len(text):
                return text
    codec = _guess(body[:_SAMPLE_BYTES])
    return decode_text(body) if codec == "cp1252" else body.decode(codec, "replace")


def _is_mostly_utf8(body: bytes) -> bool:
    text = body[:_SAMPLE_BYTES].decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken > 2 * broken


def _declared_codecs(body: bytes, content_type: str) -> list[str]:
    head = _COMMENT.sub(b"", body[:_DECLARATION_BYTES])
    labels = _HEADER_CHARSET.findall(content_type)
    labels += [label.decode() for label in _PAGE_CHARSET.findall(head)]
    return [
        _SUPERSETS.get(encoding.name, encoding.codec_info.name)
        for encoding in map(webencodings.lookup, labels)
        if encoding and encoding.name not in ("replacement", "x-user-defined")
    ]


def _guess(sample: bytes) -> str:
    runs = _HIGH_BYTES.findall(sample)
    # Accented letters stand alone between ASCII ones; other scripts come in runs.
    if sum(len(run) > 2 for run in runs) * 6 > len(runs) > 4:
        from charset_normalizer import from_bytes

        if best := from_bytes(sample, cp_isolation=_WIDE_CANDIDATES).best():
            return best.encoding
    for codec, letters in _EASTERN_LETTERS.items():
        if len(letters.findall(sample)) >= _MIN_EASTERN_LETTERS:
            return codec
    return "cp1252"
