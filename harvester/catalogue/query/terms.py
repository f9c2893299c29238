"""Text cut into the terms that search and similarity compare."""

import re

from citation_styles import Record
from citation_styles.text.folding import fold_umlauts

# PostgreSQL refuses a text vector of more than a megabyte.
MAX_FIELD_LENGTH = 20_000

_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200d\u2060\ufeff]")
# Kana, Chinese characters and Hangul: scripts in which spaces do not mark the words.
_UNSPACED = re.compile(
    r"[\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]+"
)


def record_terms(record: Record) -> dict[str, str]:
    """For each searchable field, its terms separated by spaces."""
    texts = {
        "title": record.title,
        "authors": " ".join(map(str, record.authors + record.editors)),
        "keywords": " ".join(record.keywords),
        "abstract": record.abstract,
    }
    return {name: _indexed(text) for name, text in texts.items()}


def split_terms(text: str) -> list[str]:
    """Folded words. Chinese falls into overlapping pairs of characters, as in Lucene."""
    return _UNSPACED.sub(lambda run: f" {_pairs(run[0])} ", _folded(text)).split()


def _indexed(text: str) -> str:
    folded = _folded(text)
    if folded.isascii():
        return folded
    # The single characters too, since a query may be a word of one.
    return _UNSPACED.sub(lambda run: f" {_pairs(run[0])} {' '.join(run[0])} ", folded).strip()


def _folded(text: str) -> str:
    return fold_umlauts(_INVISIBLE.sub("", text[:MAX_FIELD_LENGTH]))


def _pairs(run: str) -> str:
    return " ".join(run[start : start + 2] for start in range(len(run) - 1)) or run
