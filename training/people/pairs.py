"""Measure the persons of some catalogues against labelled pairs of like names.

    python -m training.people.pairs CATALOGUE ...

Each line of `pairs.tsv` has a sample's name, two mentions as `digest` gives them, and 1 if they
are one person. A pair whose work is now read with another title or name is not counted.
"""

import hashlib
import sys
from collections import Counter, defaultdict
from pathlib import Path

from sqlalchemy import select

from harvester.catalogue.schema.people import authorships
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.database import Catalogue

_LABELS = Path(__file__).with_name("pairs.tsv")


def digest(sort_title: str, name_key: str) -> str:
    return hashlib.blake2b(f"{sort_title[:60]}\n{name_key}".encode(), digest_size=6).hexdigest()


def persons_by_digest(location: str) -> dict[str, set[str]]:
    query = select(works.c.sort_title, *authorships.c["name_key", "person_id"])
    found = defaultdict(set)
    with Catalogue.open(location) as catalogue, catalogue.reading() as connection:
        for title, key, person in connection.execute(
            query.where(works.c.id == authorships.c.work_id)
        ):
            found[digest(title, key)].add(person)
    return found


def main() -> None:
    persons = {key: ids for path in sys.argv[1:] for key, ids in persons_by_digest(path).items()}
    outcomes: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for line in _LABELS.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            sample, one, other, is_same = line.split("\t")
            if one in persons and other in persons:
                outcomes[sample][is_same == "1", bool(persons[one] & persons[other])] += 1
    for sample, counts in outcomes.items():
        right, wrong, missed = counts[True, True], counts[False, True], counts[True, False]
        print(
            f"{sample}: {counts.total()} pairs, {right + missed} of one person; "
            f"precision {right / (right + wrong):.3f}, recall {right / (right + missed):.3f}"
        )


if __name__ == "__main__":
    main()
