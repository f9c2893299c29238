"""Which records describe one work, and the one record that they make. Pure functions, no SQL."""

from harvester.catalogue.matching.blocking import MAX_BLOCK, blocking_keys
from harvester.catalogue.matching.clustering import Clustering, Link, cluster
from harvester.catalogue.matching.merging import merge_records
from harvester.catalogue.matching.profile import read_profile
from harvester.catalogue.matching.rules import (
    best_match,
    compare,
    judge,
    plainly_different,
    titles_and_people_agree,
)
from harvester.catalogue.matching.verdict import Reason, Relation, Verdict

MATCHER_VERSION = 6
"""Raise it when keys or verdicts change: stored keys are then out of date."""

__all__ = [
    "MATCHER_VERSION",
    "MAX_BLOCK",
    "Clustering",
    "Link",
    "Reason",
    "Relation",
    "Verdict",
    "best_match",
    "blocking_keys",
    "cluster",
    "compare",
    "judge",
    "merge_records",
    "plainly_different",
    "read_profile",
    "titles_and_people_agree",
]
