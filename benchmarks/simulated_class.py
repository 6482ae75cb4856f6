"""How soon a class's leaderboard is firm, beside the release: python -m benchmarks.simulated_class [CLASSES]

120 bots that use their whole clock, and the house bots, play on four cores. Each side pairs and fits with its
own code. A game's lead is drawn as real ones are spread, with no luck taken out, and each bot's points
misstate its wins a little. Once all is firm, 60 bots are uploaded three times.
Exits with 1 if a target is missed.
"""

import heapq
import sys
from collections import Counter, defaultdict, deque
from itertools import pairwise
from random import Random
from statistics import NormalDist
from typing import Any

import numpy as np

from arena.ladder import pairing
from benchmarks import release
from tablic import BASIC, ratings

IS_RELEASE = not hasattr(ratings, "Link")
STUDENTS, UPLOADERS, CORES, DEALS = 120, 60, 4, 4
SECONDS_A_SEAT = 6
HOUSE = [(1500, 0.05), (800, 0.05), (1730, 0.15), (1950, 0.5)]
"""The Elo and a game's seconds of greedy, random, careful and expert."""
SPREAD, LEGS_CORRELATION, STYLE_ELO = 8.8, -0.26, 10
"""The first two were measured on real games under `basic`."""
UPLOADS_APART = 20 * 60
MAX_HOURS = 60
HEAD = {"rules": BASIC.to_json(), "players": 2, "teams": False, "target": 21}


class Simulation:
    def __init__(self, seed: int, students: int = STUDENTS) -> None:
        self.random, self.lots = np.random.default_rng(seed), Random(seed)
        self.elos = [elo for elo, _ in HOUSE] + list(self.random.normal(1600, 150, students))
        """By version."""
        self.seconds = [seconds for _, seconds in HOUSE] + [SECONDS_A_SEAT] * students
        self.styles = self.random.normal(0, STYLE_ELO, len(self.elos))
        self.versions = [[bot] for bot in range(len(self.elos))]
        self.bot_of = list(range(len(self.elos)))
        self.totals: defaultdict[tuple[int, int], Any] = defaultdict(lambda: np.zeros(8))
        self.met: defaultdict[int, Counter[int]] = defaultdict(Counter)
        remembered = pairing.RECENT_MATCHES if IS_RELEASE else pairing.recent_matches(students)
        self.recent: deque[tuple[int | None, float]] = deque(maxlen=remembered)
        self.playing: list[tuple[float, int, int]] = []
        self.fitted: dict[int, Any] = {}
        self.now = 0.0

    def upload(self, bot: int, change: float) -> None:
        self.elos.append(self.elos[self.versions[bot][-1]] + change)
        self.versions[bot].append(len(self.bot_of))
        self.bot_of.append(bot)

    def play_for(self, seconds: float) -> None:
        """Plays on, and then fits."""
        end = self.now + seconds
        while True:
            while len(self.playing) < CORES and self._start_a_match():
                pass
            if not self.playing or self.playing[0][0] > end:
                break
            self.now, a, b = heapq.heappop(self.playing)
            self._add_result(min(a, b), max(a, b))
        self.now = end
        self.fit()

    def fit(self) -> None:
        rows = [(*pair, *sums) for pair, sums in self.totals.items()]
        if IS_RELEASE:
            self.fitted = ratings.fit_deals([row[:6] for row in rows], 0)
            return
        chains = ([each for each in own if self.met[each] or each == own[-1]] for own in self.versions)
        links = [ratings.Link(later, earlier) for chain in chains for earlier, later in pairwise(chain)]
        self.fitted = ratings.fit_deals(rows, 0, links=links)

    def errors_and_margins(self, bots: range) -> tuple[Any, Any]:
        """A bot without a rating counts as rated 1500. The class's median error is taken off each."""
        students = range(len(HOUSE), len(self.versions))
        unrated = (1500, 1500 - pairing.UNRATED_MARGIN)
        found = {bot: self.fitted.get(self.versions[bot][-1], unrated) for bot in students}
        errors = {bot: found[bot][0] - self.elos[self.versions[bot][-1]] for bot in students}
        shift = np.median(list(errors.values()))
        return np.array([errors[bot] - shift for bot in bots]), np.array(
            [found[bot][0] - found[bot][1] for bot in bots]
        )

    def _start_a_match(self) -> bool:
        busy = Counter(version for _, *pair in self.playing for version in pair)
        middle = float(np.median([each.elo for each in self.fitted.values()] or [0]))
        field = []
        for bot, (*_, version) in enumerate(self.versions):
            elo, low = self.fitted.get(version, (1500, 1500 - pairing.UNRATED_MARGIN))[:2]
            owner, games = (
                None if bot < len(HOUSE) else bot,
                self.met[version].total() + 2 * DEALS * busy[version],
            )
            costs = (
                {}
                if IS_RELEASE
                else {"seconds": self.seconds[bot], "firm_margin": pairing.firm_margin(elo, middle)}
            )
            if owner is None or not busy[version]:
                field.append(pairing.Contender(version, owner, elo, elo - low, games, bot == 0, **costs))
        recent: defaultdict[int | None, float] = defaultdict(float)
        for owner, seconds in self.recent:
            recent[owner] += 1 if IS_RELEASE else seconds
        first = pairing.in_order_of_need(field, recent)[0]
        if first.is_settled:
            return False
        a, b = (
            each.version
            for each in pairing.choose_opponents(first, field, self.met[first.version], 2, self.lots)
        )
        seconds = self.seconds[self.bot_of[a]] + self.seconds[self.bot_of[b]]
        self.recent.append((first.owner, seconds))
        heapq.heappush(self.playing, (self.now + 2 * DEALS * seconds, a, b))
        return True

    def _add_result(self, a: int, b: int) -> None:
        def mean_lead(elo: float) -> float:
            return SPREAD * NormalDist().inv_cdf(1 / (1 + 10 ** (-elo / 400)))

        covariance = SPREAD**2 * np.array([[1, LEGS_CORRELATION], [LEGS_CORRELATION, 1]])
        leads = mean_lead(self.elos[a] - self.elos[b]) + self.random.multivariate_normal(
            [0, 0], covariance, DEALS
        )
        wins = (leads > 0).sum(axis=1)
        self.totals[a, b][:4] += (2 * DEALS, wins.sum(), DEALS, (wins**2).sum())
        self.met[a][b] = self.met[b][a] = self.met[a][b] + 2 * DEALS
        if not IS_RELEASE:
            from tablic.ratings.evidence import evidence_of

            style = mean_lead(self.styles[self.bot_of[a]] - self.styles[self.bot_of[b]])
            game = {"seats": [0, 1], "fault": None, "usage": []}
            games = [
                game | {"deal": deal, "scores": [lead + style, 0], "places": [1, 2] if lead > 0 else [2, 1]}
                for deal, legs in enumerate(leads)
                for lead in legs
            ]
            found = evidence_of(HEAD | {"games": games})[0, 1]
            self.totals[a, b][4:] += (found.games, found.wins, found.soft_wins, found.soft_squares)


def a_term(seed: int) -> dict[str, Any]:
    """Measures the hours until all is firm, and then those from the last uploads to the earlier error."""
    site, students = Simulation(seed), range(len(HOUSE), len(HOUSE) + STUDENTS)
    uploaders, step = students[:UPLOADERS], 2 * DEALS * 2 * SECONDS_A_SEAT
    held, held_by_new = [], []

    def error() -> float:
        return float(np.sqrt(np.mean(site.errors_and_margins(students)[0] ** 2)))

    while site.errors_and_margins(students)[1].max() > 50 and site.now < MAX_HOURS * 3600:
        site.play_for(step)
    firm_at, before = site.now, error()
    errors, margins = site.errors_and_margins(students)
    held += list(abs(errors) < margins)
    for _ in range(3):
        for bot in uploaders:
            is_large = site.random.random() < 0.15
            site.upload(bot, site.random.normal(20, 120) if is_large else site.random.normal(5, 20))
        site.fit()
        last_upload = site.now
        while site.now < last_upload + UPLOADS_APART:
            site.play_for(step)
            errors, margins = site.errors_and_margins(uploaders)
            held_by_new += list(abs(errors) < margins)
    while error() > before and site.now < 2 * MAX_HOURS * 3600:
        site.play_for(step)
        errors, margins = site.errors_and_margins(uploaders)
        held_by_new += list(abs(errors) < margins)
    return {
        "firm": firm_at / 3600,
        "again": (site.now - last_upload) / 3600,
        "error": before,
        "held": held,
        "held by new": held_by_new,
    }


def a_weak_version(seed: int) -> float:
    """Returns by how much a version that is 300 Elo weaker reads lower after 40 games, in a class of 20."""
    site = Simulation(seed, students=20)
    bot, step = len(HOUSE), 2 * DEALS * 2 * SECONDS_A_SEAT
    while site.errors_and_margins(range(bot, bot + 1))[1][0] > 50:
        site.play_for(4 * step)
    before = site.fitted[bot].elo
    site.upload(bot, -300)
    new = site.versions[bot][-1]
    site.fit()
    while site.met[new].total() < 40:
        site.play_for(step / 2.1)
    return float(before - site.fitted[new].elo)


def main(classes: int = 3) -> int:
    with release.unpacked() as then:
        old = [release.call_in(then, "benchmarks.simulated_class", a_term, seed) for seed in range(classes)]
    new, met = [a_term(seed) for seed in range(classes)], []
    for key, title, target in (
        ("firm", "until all are within ±50", 0.4),
        ("again", "from the last uploads to the error before", 0.25),
    ):
        then_hours, hours = (np.mean([each[key] for each in side]) for side in (old, new))
        print(
            f"Hours {title}: {hours:.1f}, and the release {then_hours:.1f}: "
            f"{hours / then_hours:.2f} (target {target})"
        )
        met.append(hours <= target * then_hours)
    print(
        "The error when firm: {:.0f}, and the release {:.0f}".format(
            *(np.mean([each["error"] for each in side]) for side in (new, old))
        )
    )
    for key, title in (("held", "when firm"), ("held by new", "of new versions")):
        coverage = np.mean([verdict for each in new for verdict in each[key]])
        print(f"Intervals {title} that hold the truth: {coverage:.1%} (target 92% to 98%)")
        met.append(0.92 <= coverage <= 0.98)
    drops = np.array([a_weak_version(seed) for seed in range(10 * classes)])
    print(
        f"A version 300 weaker reads {drops.mean():.0f} lower after 40 games; "
        f"200 or more in {np.mean(drops >= 200):.0%} of {len(drops)} tries"
    )
    return int(not all([*met, np.mean(drops >= 200) >= 0.9]))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
