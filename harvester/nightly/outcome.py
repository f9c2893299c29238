"""What one night did."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from harvester.catalogue.query.list_review import WaitingList
from harvester.core.captures import Failure
from harvester.core.phrases import counted
from harvester.core.summary import Summary
from harvester.delivery import DeliveryReport


@dataclass
class Outcome:
    """`delivery` is None if nothing could be sent, and `failures` then says why.

    `web_address` is that of the review application.
    """

    started: datetime
    dry_run: bool
    web_address: str = ""
    only_delivers: bool = False
    harvests: list[Summary] = field(default_factory=list)
    unread_lists: list[Failure] = field(default_factory=list)
    waiting_lists: list[WaitingList] = field(default_factory=list)
    works: int = 0
    new_works: dict[str, str] = field(default_factory=dict)
    enriched: int = 0
    delivery: DeliveryReport | None = None
    own_failures: list[Failure] = field(default_factory=list)
    report_path: Path | None = None

    @property
    def failures(self) -> list[Failure]:
        found = self.own_failures + [f for harvest in self.harvests for f in harvest.failures]
        for target in self.delivery.targets if self.delivery else ():
            if target.error:
                reason = f"{target.error} ({counted(target.not_tried, 'work')} not tried)"
                found.append(Failure(target.name, "target", reason))
            for status, problems in (("refused", target.failed), ("unknown", target.unknown)):
                found += [
                    Failure(f"{target.name}, work {problem.work_id}", status, problem.reason)
                    for problem in problems
                ]
        return found

    @property
    def warnings(self) -> list[str]:
        found = [f"{p.source}: the list could not be read: {p.reason}" for p in self.unread_lists]
        found += [warning for harvest in self.harvests for warning in harvest.warnings]
        if self.delivery:
            found += self.delivery.warnings
            found += [
                f"{target.name}: {counted(target.over_cap, 'work')} over the nightly cap"
                for target in self.delivery.targets
                if target.over_cap
            ]
        return found

    @property
    def problems(self) -> Counter[str]:
        return sum((harvest.problems for harvest in self.harvests), Counter[str]())

    def figures(self) -> dict[str, int]:
        delivery = self.delivery or DeliveryReport()
        unlisted_failures = sum(h.failed - len(h.failures) for h in self.harvests)
        return {
            **{
                name: sum(getattr(harvest, name) for harvest in self.harvests)
                for name in ("pages", "pdfs", "unchanged")
            },
            "works": self.works,
            "new": len(self.new_works),
            "enriched": self.enriched,
            "held": delivery.already_held,
            "waiting": len(delivery.waiting),
            "delivered": 0 if self.dry_run else delivery.delivered,
            "failed": len(self.failures) + unlisted_failures,
        }

    def to_json(self) -> dict[str, Any]:
        return {
            **self.figures(),
            "started": self.started.isoformat(timespec="seconds"),
            "dry_run": self.dry_run,
            "failures": [asdict(failure) for failure in self.failures],
            "warnings": self.warnings,
            "problems": dict(self.problems),
            "problem_examples": [asdict(p) for h in self.harvests for p in h.problem_examples],
            "report": self.report_path and str(self.report_path),
        }

    def previews(self) -> list[dict[str, Any]]:
        """What a dry run would have sent."""
        return [
            {
                "target": target.name,
                "id": sent.work_id,
                "files": sent.files,
                "metadata": sent.preview,
            }
            for target in (self.delivery.targets if self.delivery else ())
            for sent in target.delivered
        ]
