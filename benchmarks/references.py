"""Speed of reference parsing: `python -m benchmarks.references [FILE]`.

FILE holds one reference a line, or JSON lines with a "text" key. Without it, references are
generated. Each is parsed once, so no cache has seen it.
"""

import argparse
import json
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from citation_styles import parse_reference, parse_references
from citation_styles.parser.references import MAX_LENGTH
from citation_styles.text.decoding import decode_text

_LIST_SIZE = 100
_SYLLABLES = [onset + vowel for onset in "bdfgklmnprstvz" for vowel in ("a", "en", "i", "or", "u")]
_LAYOUTS = (
    "{0}, A., {1}, B. C., & {2}, D. ({year}). {title}. Journal of {3}, 12(3), {page}-999.",
    "{0} AB, {1} C, {2} DE, et al. {title}. J {3} Res. {year};7(2):{page}-9.",
    "A. {0} and B. {1}, “{title},” in Proc. Conference on {2} {3}, Oslo, {year}, pp. {page}-999.",
    "{0}, Ida/{1}, Otto ({year}): {title}. In: {2}, Jan (Hrsg.): {3}. Bonn: Farn, S. {page}-999.",
)
_AWKWARD_UNITS = ("Ash, A., ", "a. ", "(", ") a", '"a" ', "10.5555/", "1,", "A ", " ", "http://a/")


def generate(count: int) -> list[str]:
    source = random.Random(1)
    words = ["".join(source.choices(_SYLLABLES, k=source.randint(1, 4))) for _ in range(20_000)]
    return [
        source.choice(_LAYOUTS).format(
            *(word.title() for word in source.choices(words, k=4)),
            title=" ".join(source.choices(words, k=source.randint(5, 14))).capitalize(),
            year=source.randint(1970, 2025),
            page=source.randint(100, 900),
        )
        for _ in range(count)
    ]


def read(path: Path) -> list[str]:
    lines = filter(str.strip, decode_text(path.read_bytes()).split("\n"))
    return list(dict.fromkeys(json.loads(x)["text"] if x[0] == "{" else x for x in lines))


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?")
    path = parser.parse_args().file
    singles, *lists = _divide(read(path) if path else generate(6000))

    from citation_styles.parser.tagger.model import shipped_tagger

    print(f"loading the model: {cpu_seconds(shipped_tagger):.3f} s")
    parse_reference("Ash, A. (2020). Warming up.")
    seconds = cpu_seconds(lambda: list(map(parse_references, lists)))
    print(f"in lists of {_LIST_SIZE}: {sum(map(len, lists)) / seconds:.0f} per CPU-second")
    seconds = cpu_seconds(lambda: list(map(parse_reference, singles)))
    print(f"one at a time: {len(singles) / seconds:.0f} per CPU-second")
    for length in (MAX_LENGTH // 10, MAX_LENGTH):
        texts = [f"Ash, A. (2020). {unit * length}"[:length] for unit in _AWKWARD_UNITS]
        slowest = max(cpu_seconds(partial(parse_reference, text)) for text in texts)
        print(f"slowest awkward string of {length} characters: {slowest:.3f} s")


def _divide(references: list[str]) -> list[list[str]]:
    return [references[i : i + _LIST_SIZE] for i in range(0, len(references), _LIST_SIZE)]


if __name__ == "__main__":
    main()
