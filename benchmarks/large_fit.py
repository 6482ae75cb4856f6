"""How a fit of the ratings grows with a league's versions: python benchmarks/large_fit.py [VERSIONS ...]

Each version has played 75 matches with its neighbours, as many as settle it. The time is one core's.
"""

import os
import resource
import sys
import time
from random import Random

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from tablic.ratings import fit_deals


def main(*sizes: int) -> None:
    random = Random(0)
    for size in sizes or (1250, 2500, 5000):
        pairs = {(at, (at + random.randrange(1, size // 10)) % size) for at in range(size) for _ in range(38)}
        totals = [(*pair, 8, *random.choice([(3, 4, 5), (4, 4, 6), (5, 4, 9)])) for pair in pairs]
        began = time.process_time()
        fit_deals(totals, 0)
        seconds, peak = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"{size:6,} versions: {seconds:.1f} s, {peak / 1024:,.0f} MiB at the peak", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
