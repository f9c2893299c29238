"""Cost and accuracy of the matching rules on invented records, without a database.

python -m benchmarks.matching 20000 200000
"""

import argparse
import random
import resource
import sys
import time
from collections import Counter
from collections.abc import Hashable, Iterable
from math import comb

from benchmarks.synthetic_records import sightings
from harvester.catalogue.matching import blocking_keys, cluster, merge_records


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(labels).values())


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure(count: int, seed: int) -> None:
    labelled = list(sightings(count, seed))
    random.Random(seed).shuffle(labelled)
    truth, records = zip(*labelled, strict=True)

    started = time.process_time()
    keys = sum(len(blocking_keys(record)) for record in records)
    keyed = time.process_time()
    clustering = cluster(records)
    clustered = time.process_time()
    for group in clustering.groups:
        merge_records([records[index] for index in group])
    merged = time.process_time()

    found = sum(comb(len(group), 2) for group in clustering.groups)
    right = sum(_pairs(truth[index] for index in group) for group in clustering.groups)
    print(
        f"{count:,} records, {len(clustering.groups):,} works, {keys / count:.1f} keys a record\n"
        f"  CPU seconds: keys {keyed - started:.1f}, clustering {clustered - keyed:.1f}, "
        f"merging {merged - clustered:.1f}; peak memory {peak_megabytes():.0f} MB\n"
        f"  pairs: precision {right / max(found, 1):.4f}, "
        f"recall {right / max(_pairs(truth), 1):.4f}; {len(clustering.doubtful):,} doubtful"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[20_000], metavar="RECORDS")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for count in sorted(arguments.counts):
        measure(count, arguments.seed)


if __name__ == "__main__":
    main()
