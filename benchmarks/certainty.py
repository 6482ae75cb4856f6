"""How many real games a rating needs, beside the release: python -m benchmarks.certainty [FOLDER]

The games are those of `real_games`. The truth is the fit of all a field's wins. A league is one match of each
pair, drawn from those deals with replacement. Errors fall as one over the games, so the ratio of the squared
errors is that of the games needed. Exits with 1 if a target is missed.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import release
from tablic.ratings import fit_deals

LEAGUES, DEALS, MANY = 300, 4, 10
TRICKSTERS = {"quitter", "easer"}
ROWS = [
    ("basic", "basic", 0.45),
    ("classic", "classic", 0.45),
    ("pairs", "pairs", 0.65),
    ("house rules", "house rules", 0.65),
    ("with bots that give up or ease off", "basic", 0.7),
]


def fit_each(leagues: Any) -> Any:
    """Returns `elo, low, high` by league and bot."""
    return np.array([list(fit_deals(rows).values()) for rows in leagues])


def deals_of(field: str, folder: Path, *, with_tricksters: bool) -> Any:
    """Returns a row of `DealTotals` by pair and deal."""
    from benchmarks.real_games import records_of  # the release can't import these
    from tablic.ratings import DealTotals
    from tablic.ratings.evidence import evidence_by_deal

    records = [
        each for each in records_of(field, folder) if with_tricksters or not TRICKSTERS & set(each["bots"])
    ]
    names = sorted({name for record in records for name in record["bots"]})
    return np.array(
        [
            [DealTotals.of(*map(names.index, each["bots"]), deal[0, 1]) for deal in evidence_by_deal(each)]
            for each in records
        ]
    )


def summed(deals: Any, times: int = 1) -> Any:
    return np.column_stack([deals[:, 0, :2], times * deals[:, :, 2:].sum(axis=1)])


def main(folder: Path) -> int:
    met, random = [], np.random.default_rng(1)
    with release.unpacked() as then:
        for title, field, target in ROWS:
            deals = deals_of(field, folder, with_tricksters=title != field)
            pairs = np.arange(len(deals))[:, None]
            drawn = random.integers(deals.shape[1], size=(LEAGUES, len(deals), DEALS))
            leagues = np.array([summed(deals[pairs, each]) for each in drawn])
            many = summed(deals, MANY)
            truth, *old = release.call_in(
                then, "benchmarks.certainty", fit_each, [many[:, :6], *leagues[:, :, :6]]
            )
            truth, new = truth[:, 0], fit_each(leagues)
            ratio = np.mean((new[:, :, 0] - truth) ** 2) / np.mean((np.array(old)[:, :, 0] - truth) ** 2)
            coverage = np.mean((new[:, :, 1] < truth) & (truth < new[:, :, 2]))
            gap = np.abs(fit_each([many])[0, :, 0] - truth).max()
            print(
                f"{title}: {ratio:.2f} of the games (target {target}), coverage {coverage:.1%} (92% to 98%); "
                f"after {2 * many[:, 2].sum() / len(truth):,.0f} games each, "
                f"{gap:.0f} Elo from the wins at most (20)",
                flush=True,
            )
            met += [ratio <= target, 0.92 <= coverage <= 0.98, gap <= 20]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else "real-games")))
