"""Words to lines: spaces, superscripts, small capitals, letter-spacing and drop caps."""

from itertools import pairwise

from citation_styles.text.identifiers import find_doi
from extractor.papers.layout import Line, Word, main_baseline, main_font

# In multiples of the type size.
_COLUMN_GAP = 0.95
_SURE_SPACE = 0.19
_NO_SPACE = 0.04
_NO_BITMAP_SPACE = 0.12


def fragments(words: list[Word], page: int) -> list[Line]:
    """Words that were drawn one after the other, side by side and too close to be two columns."""
    groups: list[list[Word]] = []
    anchor = None
    for word in words:
        if anchor and _continues(anchor, groups[-1][-1], word):
            _append(groups[-1], word)
            if word.font.size >= anchor.font.size:
                anchor = word
        else:
            word.spaced = True
            groups.append([word])
            anchor = word
    return _with_drop_caps([_line(group, page) for group in groups])


def rows(pieces: list[Line]) -> list[Line]:
    """The fragments of one column from top to bottom, those at the same height joined."""
    groups: list[list[Line]] = []
    anchor = None
    for piece in sorted(pieces, key=lambda line: line.baseline):
        if anchor and _same_row(anchor, piece, groups[-1]):
            groups[-1].append(piece)
            if piece.width > anchor.width:
                anchor = piece
        else:
            groups.append([piece])
            anchor = piece
    return [group[0] if len(group) == 1 else _joined(group) for group in groups]


def _continues(anchor: Word, last: Word, word: Word) -> bool:
    size, other = anchor.font.size, word.font.size
    larger = size if size > other else other
    if size > 2.1 * other and len(anchor.text) <= 2 and anchor.text.isupper():
        # A drop cap stands lower than the rest of its word.
        larger = other
    gap = word.left - last.right
    return (
        abs(word.baseline - anchor.baseline) < 0.62 * larger
        and -0.9 * larger < gap < _COLUMN_GAP * larger
    )


def _append(words: list[Word], word: Word) -> None:
    last = words[-1]
    gap = (word.left - last.right) / max(word.font.size, last.font.size)
    if gap > _SURE_SPACE or (word.font != last.font and _follows_doi(last, word)):
        word.spaced = True
    # Bitmap glyphs are cut to their ink, and PDFium takes the room between them for spaces.
    elif gap < _NO_BITMAP_SPACE and word.font == last.font and word.font.name.startswith("#"):
        word.spaced = word.spaced and last.text[-1] in "f,.;:"
    # The end of a slanted letter or an f reaches into the space after it.
    elif gap < _NO_SPACE and not last.font.italic and last.text[-1] != "f":
        word.spaced = (
            word.spaced
            and not word.text[0].islower()
            and last.font != word.font
            and not last.text[-1].isalpha()
        )
    if not word.spaced and word.font == last.font and abs(word.baseline - last.baseline) < 1:
        last.text += word.text
        last.right = word.right
    else:
        words.append(word)


def _follows_doi(last: Word, word: Word) -> bool:
    """A DOI is set in one font, so a number in another is a page's or a footnote's."""
    return word.text.isdecimal() and last.text[-1].isalnum() and bool(find_doi(last.text))


def _same_row(anchor: Line, piece: Line, row: list[Line]) -> bool:
    if piece.baseline - anchor.baseline > 0.55 * min(max(anchor.size, piece.size), 14):
        return False
    return not any(
        min(other.right, piece.right) - max(other.left, piece.left) > 3 * piece.size
        and other.text != piece.text
        for other in row
    )


def _joined(pieces: list[Line]) -> Line:
    words: list[Word] = []
    # Copies, since joining changes words and the fragments may be arranged again.
    copies = (word.copy() for piece in pieces for word in piece.words)
    for word in sorted(copies, key=lambda word: word.left):
        if not words:
            words.append(word)
        # Bold is sometimes faked by printing the text twice.
        elif word.text != words[-1].text or word.left - words[-1].left > 1:
            _append(words, word)
    return _line(words, pieces[0].page)


def _line(words: list[Word], page: int) -> Line:
    if len(words) > 3 and _is_letter_spaced(words):
        words = _without_letter_spacing(words)
    first = words[0]
    if any(word.font != first.font or word.baseline != first.baseline for word in words):
        _unify_small_capitals(words)
        _mark_superscripts(words)
    return Line(words, page)


def _is_letter_spaced(words: list[Word]) -> bool:
    letters = [
        (word, after)
        for word, after in pairwise(words)
        if len(word.text) == 1 and word.text.isalpha()
    ]
    if len(letters) < 3:
        return False
    if len(letters) > 0.55 * len(words):
        return sum(len(word.text) > 3 and word.text.istitle() for word in words) < 2
    # Initials without dots are a word space apart; tracked capitals are closer.
    gaps = [
        (after.left - word.right) / word.font.size
        for word, after in letters
        if after.spaced and word.text.isupper() and after.text.isupper()
    ]
    return len(gaps) > 2 and max(gaps) < 0.23


def _without_letter_spacing(words: list[Word]) -> list[Word]:
    gaps = sorted(
        word.left - last.right
        for last, word in pairwise(words)
        if word.spaced and len(last.text) == 1 and last.text.isalpha()
    )
    if len(gaps) < 3:
        return words
    limit = gaps[len(gaps) // 3] + 0.12 * words[0].font.size
    joined = [words[0]]
    for word in words[1:]:
        last = joined[-1]
        word.spaced = word.left - last.right > limit
        if word.spaced or word.font != last.font:
            joined.append(word)
        else:
            last.text += word.text
            last.right = word.right
    return joined


def _unify_small_capitals(words: list[Word]) -> None:
    """Small capitals made from a smaller size of the font count as the size of their initials."""
    for initial, rest in pairwise(words):
        if (
            not rest.spaced
            and rest.text.isupper()
            and initial.text[-1].isupper()
            and 0.6 < rest.font.size / initial.font.size < 0.92
            and abs(rest.baseline - initial.baseline) < 0.5
        ):
            small, large = rest.font, initial.font
            for word in words:
                if word.font == small and abs(word.baseline - initial.baseline) < 0.5:
                    word.font = large
            return


def _mark_superscripts(words: list[Word]) -> None:
    for word in words:
        word.raised = False
    largest = max(word.font.size for word in words)
    font = main_font([word for word in words if word.font.size > 0.8 * largest])
    baseline = main_baseline(words, font)
    for word in words:
        rise = (baseline - word.baseline) / font.size
        word.raised = rise > 0.15 and (word.font.size < 0.93 * font.size or rise > 0.3)


def _with_drop_caps(pieces: list[Line]) -> list[Line]:
    """Put a large initial back in front of the first of the lines that stand beside it."""
    for initial in [p for p in pieces if len(p.text) <= 2 and p.text.isupper() and p.size > 17]:
        beside = [
            piece
            for piece in pieces
            if piece.size * 1.8 < initial.size
            and -0.3 * initial.size < piece.left - initial.right < 1.5 * piece.size
            and -0.3 * piece.size < initial.baseline - piece.baseline < 0.8 * initial.size
        ]
        if beside:
            first = min(beside, key=lambda piece: piece.baseline)
            first.words[0].text = initial.text + first.words[0].text
            first.words[0].left = initial.left
            pieces[pieces.index(first)] = Line(first.words, first.page)
            pieces.remove(initial)
    return pieces
