"""The word lists in `data/`: one entry a line, `#` starts a comment line."""

from pathlib import Path

DATA_FOLDER = Path(__file__).parents[1] / "data"


def read_entries(path: Path) -> list[str]:
    lines = (line.strip() for line in path.read_text("utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def read_words(name: str) -> frozenset[str]:
    """A list of single words, of which a line may hold several."""
    return frozenset(" ".join(read_entries(DATA_FOLDER / f"{name}.txt")).split())


def read_alternatives(name: str) -> str:
    """A list of regular expressions, as one group that matches any of them."""
    return f"(?:{'|'.join(read_entries(DATA_FOLDER / f'{name}.txt'))})"
