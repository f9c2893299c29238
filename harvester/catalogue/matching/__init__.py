"""Which records describe one work, and the one record that they make. Pure functions, no SQL."""

from harvester.catalogue.matching.blocking import MAX_BLOCK, blocking_keys, profile_keys
from harvester.catalogue.matching.clustering import Clustering, Link, cluster, cluster_profiles
from harvester.catalogue.matching.containers import without_container_dois
from harvester.catalogue.matching.listings import Listing
from harvester.catalogue.matching.merging import merge_records
from harvester.catalogue.matching.profile import Profile, read_profile
from harvester.catalogue.matching.rules import (
    best_match,
    compare,
    judge,
    plainly_different,
    titles_and_people_agree,
)
from harvester.catalogue.matching.verdict import Reason, Relation, Verdict

__all__ = [
    "MAX_BLOCK",
    "Clustering",
    "Link",
    "Listing",
    "Profile",
    "Reason",
    "Relation",
    "Verdict",
    "best_match",
    "blocking_keys",
    "cluster",
    "cluster_profiles",
    "compare",
    "judge",
    "merge_records",
    "plainly_different",
    "profile_keys",
    "read_profile",
    "titles_and_people_agree",
    "without_container_dois",
]
