"""Numbers as headings and lists print them."""

_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


def roman_value(numeral: str) -> int:
    """The value of a Roman numeral below 90, or 0 if the text is none."""
    values = [_ROMAN.get(letter, 0) for letter in numeral.lower()]
    if not all(values):
        return 0
    following = [*values[1:], 0]
    return sum(-v if v < after else v for v, after in zip(values, following, strict=False))


def roman_numeral(number: int) -> str:
    tens, units = divmod(number, 10)
    numerals = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
    return numerals[min(tens, 8)].replace("V", "L").replace("I", "X") + numerals[units]
