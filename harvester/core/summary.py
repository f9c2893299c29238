"""What one harvest did."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from harvester.core.captures import Failure

MAX_LISTED = 200


@dataclass
class Summary:
    """`pages`, `pdfs` and `other_documents` count captures read, and `unchanged` those that
    needed no reading. `works` is the size of the catalogue afterwards.

    A *failure* is an input that the user named and that could not be read whole: it decides
    the exit status. A *problem*, such as a dead link, is only counted. `details` holds what is
    particular to one spider, as JSON values.
    """

    pages: int = 0
    pdfs: int = 0
    other_documents: int = 0
    unchanged: int = 0
    lists: int = 0
    entries: int = 0
    unstructured: int = 0
    works: int = 0
    new: int = 0
    failed: int = 0
    complete: bool = True
    seconds: float = 0.0
    failures: list[Failure] = field(default_factory=list)
    problems: Counter[str] = field(default_factory=Counter)
    problem_examples: list[Failure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def documents(self) -> int:
        return self.pdfs + self.other_documents

    def add_failure(self, failure: Failure) -> None:
        self.failed += 1
        if len(self.failures) < MAX_LISTED:
            self.failures.append(failure)

    def add_problem(self, problem: Failure) -> None:
        self.problems[problem.status] += 1
        # By status, so that a flood of dead links does not hide the few servers that fail.
        if self.problems[problem.status] <= MAX_LISTED:
            self.problem_examples.append(problem)

    def to_json(self) -> dict[str, Any]:
        values = vars(self) | {
            "seconds": round(self.seconds, 1),
            "failures": [asdict(failure) for failure in self.failures],
            "problems": dict(self.problems),
            "problem_examples": [asdict(problem) for problem in self.problem_examples],
        }
        del values["details"]
        return self.details | values
