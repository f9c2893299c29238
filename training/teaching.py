"""Fit the weights by which a lesson picks its changes, and print figures cross-validated by site.

    python -m training.teaching HELD_OUT [READINGS...] [--write]

HELD_OUT is what `training.citations` writes: a lesson must learn from the faults that the reader
makes on sites that it has not seen. Those are few, so READINGS add a weaker reader's: the output
of the first release's `harvester page --format jsonl` for the pages that `training.pages` writes.
"""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from citation_styles import Record
from extractor.pages import Hit
from harvester.catalogue.teaching import Example, Lesson
from harvester.catalogue.teaching.layout import Layout
from harvester.catalogue.teaching.lesson import POSSIBLE, SURE, Weights, least_odds, probability
from harvester.catalogue.teaching.likeness import Features
from harvester.catalogue.teaching.places import words_of
from harvester.catalogue.teaching.proposals import Proposal
from training.citations.judging import RIGHT_TYPES, judge

_KINDS = ("type", "clear", "bounds")
_TRIALS_PER_LIST = 8
_BADLY_READ = 5
_DECAY = 4.0


class LabelledHit(NamedTuple):
    hit: Hit
    record: Record
    labels: dict[str, Any]

    def faults(self, **changes: Any) -> set[str]:
        """Not in the authors, since the labels lack the given names that a correction needs."""
        verdicts = judge(replace(self.record, **changes), self.labels)
        return {field for field, is_right in verdicts.items() if not is_right} - {"authors"}

    def corrected(self) -> Example:
        right = {name: str(value or "") for name, value in self.labels.items()}
        typed = {
            "type": RIGHT_TYPES.get(right.get("type", ""), [""])[0],
            "year": self.labels["year"],
        }
        return Example(
            self.hit, self.record, {name: (right | typed)[name] for name in self.faults()}
        )


class Case(NamedTuple):
    """One entry, after two others of its list were corrected. The flag: the proposal is right."""

    fold: int
    is_badly_read: bool
    faults: set[str]
    candidates: list[tuple[Proposal, Features, bool]]


def json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def as_read_by(readings: Path, pages: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The pages with the other reader's records, for the entries that it cut alike."""

    def key(page: str, text: str) -> tuple[str, ...]:
        return Path(page).name, *words_of(text)

    others = {key(r["custom"]["source"], r["custom"]["raw"]): r for r in json_lines(readings)}
    for page in pages:
        records = [
            one | {"record": record}
            for one in page["records"]
            if (record := others.get(key(page["page"], one["hit"]["text"])))
        ]
        yield page | {"records": records}


def read_cases(pages: Iterable[dict[str, Any]], random: Random) -> Iterator[Case]:
    for page in pages:
        entries = [
            LabelledHit(Hit.from_json(one["hit"]), Record.from_csl(one["record"]), one["labels"])
            for one in page["records"]
            if one["labels"] and one["record"].get("title")
        ]
        yield from cases_of(page["fold"], entries, random)


def cases_of(fold: int, entries: Sequence[LabelledHit], random: Random) -> Iterator[Case]:
    faults = [entry.faults() for entry in entries]
    examples = {n: entry.corrected() for n, entry in enumerate(entries) if faults[n]}
    layouts = [Layout(entry.hit, entry.record) for entry in entries] if examples else []
    for _ in range(min(_TRIALS_PER_LIST, len(examples) - 2)):
        pair = random.sample(sorted(examples), 2)
        lesson = Lesson([examples[n] for n in pair])
        for n, entry in enumerate(entries):
            if n not in pair:
                candidates = [
                    (one, features, one.field not in entry.faults(**{one.field: one.value}))
                    for one, features in lesson.candidates(layouts[n])
                    if one.kind in _KINDS
                ]
                yield Case(fold, len(examples) >= _BADLY_READ, faults[n], candidates)


def fit(cases: Sequence[Case]) -> Weights:
    return {kind: _regression(list(_rows(cases, kind))) for kind in _KINDS}


def _rows(cases: Sequence[Case], kind: str) -> Iterator[tuple[Features, bool, float]]:
    """One wrong value in place of another does little harm; one right value for another, none."""
    for case in cases:
        for proposal, features, is_right in case.candidates:
            was_right = proposal.field not in case.faults
            if proposal.kind == kind and not (is_right and was_right):
                weight = 1.0 if is_right or was_right else 0.3
                yield features, is_right, weight * (1.0 if case.is_badly_read else 0.4)


def _regression(rows: Sequence[tuple[Features, bool, float]]) -> Features:
    names = sorted({name for features, _, _ in rows for name in features})
    table = np.array([[features.get(name, 0) for name in names] for features, _, _ in rows], float)
    truth, importance = np.array([row[1:] for row in rows], float).T
    decay, weights = (
        np.array([0.01 if n == "bias" else _DECAY for n in names]),
        np.zeros(len(names)),
    )
    for _ in range(12):
        odds = expit(table @ weights)
        curvature = (table.T * (importance * odds * (1 - odds))) @ table + np.diag(decay)
        weights -= np.linalg.solve(
            curvature, table.T @ (importance * (odds - truth)) + decay * weights
        )
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def figures(cases: Sequence[Case], by_fold: dict[int, Weights], threshold: float) -> str:
    mended: list[bool] = []
    spoiled: list[bool] = []
    for case in (case for case in cases if case.is_badly_read):
        odds = [
            (probability(p, f, by_fold[case.fold]), p.field, ok) for p, f, ok in case.candidates
        ]
        least = least_odds([chance for chance, _, _ in odds], threshold)
        changed = {field: ok for chance, field, ok in sorted(odds) if chance >= least}
        is_clean = all(changed.values()) and case.faults <= changed.keys()
        (mended if case.faults else spoiled).append(is_clean == bool(case.faults))
    return f"from {threshold}: mended {np.mean(mended):.3f}, spoiled {np.mean(spoiled):.3f}"


def ceiling(cases: Sequence[Case]) -> float:
    faulty = [case for case in cases if case.is_badly_read and case.faults]
    mendable = [c.faults <= {p.field for p, _, ok in c.candidates if ok} for c in faulty]
    return sum(mendable) / len(mendable)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("held_out", type=Path)
    parser.add_argument("readings", type=Path, nargs="*")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    arguments, random = parser.parse_args(), Random(0)
    pages = json_lines(arguments.held_out)
    readers = {path: list(as_read_by(path, pages)) for path in arguments.readings}
    by_file = {
        path: list(read_cases(read, random))
        for path, read in ({arguments.held_out: pages} | readers).items()
    }
    cases = [case for some in by_file.values() for case in some]
    folds = {case.fold for case in cases}
    by_fold = {fold: fit([case for case in cases if case.fold != fold]) for fold in folds}
    for path, some in by_file.items():
        print(path.name, f"the right proposals alone would mend {ceiling(some):.3f}")
        for threshold in (POSSIBLE, SURE - 0.05, SURE, SURE + 0.05):
            print(path.name, figures(some, by_fold, round(threshold, 2)))
    if arguments.write:
        target = Path(str(files("harvester.catalogue.teaching"))) / "weights.json"
        target.write_text(json.dumps(fit(cases), indent=1) + "\n")


if __name__ == "__main__":
    main()
