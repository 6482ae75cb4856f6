"""Fits strengths in two steps: the points propose them, and the wins have the last word.

docs/authors/ratings.md explains the method. Strengths are in log-odds of winning.
"""

import math
from typing import NamedTuple

import numpy as np

from tablic.ratings.bradley_terry import BradleyTerry, Vector

ELO_PER_LOGIT = 400 / math.log(10)
PRIOR_ELO = 800
"""The deviation of a normal prior: too weak to matter after a match, but it keeps an unbeaten bot finite."""
PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_ELO) ** 2

_SOFT_SLOPE = 0.42
"""The log-odds of a soft win, for each unit of the log-odds of a win. Measured on real games."""
_SOFT_WEIGHT = 10
"""A soft win scatters this many times less than a win with the same mean. Measured likewise."""
_SCALE_DOUBT = 0.12
"""How far `_SOFT_SLOPE` may be off in one league, as a share."""
_TRUST_ELO = 28
"""How far the wins are expected to move a strength from where the points put it."""
_STYLE_ELO = 15
"""How far a bot's points are expected to misstate its chance of winning."""
_UNSHARED = 0.4
"""The part of the wins' luck that the points don't show."""
_CHANGES = np.array([(0.7, 25), (0.3, 160)])
"""How often a link's difference is small or large, and its deviation in Elo then."""
_GENERATIONS = 8
_LINK_SLOPE = 0.1
"""A link is a row of drawn games. With so flat a slope, it acts as a normal prior."""
_ASSUMED_VARIANCE = 3
"""A pair's deals are taken to scatter like the league's until their own outweigh this: six even deals."""
_MIN_USUAL_SCATTER = 0.8
"""About the least that leagues of unlike bots show. Copies of one bot tie in every deal, and many of them
would otherwise narrow the intervals of everyone else."""
_ASSUMED_WITHOUT_POINTS = 0.5
"""Where no points are known, they are taken as independent games until they outweigh about one even deal."""


class Totals(NamedTuple):
    """Columns, with a row for each pair. Bots are numbered from 0. The last four are `DealTotals`' own."""

    a: Vector
    b: Vector
    games: Vector
    wins: Vector
    deals: Vector
    squares: Vector
    scored_games: Vector
    scored_wins: Vector
    soft_wins: Vector
    soft_squares: Vector


class Estimate(NamedTuple):
    strengths: Vector
    deviations: Vector


def estimate(totals: Totals, links: Vector, size: int, sides: int, start: Vector | None) -> Estimate:
    """Fits the strengths. Each link is a row of two bots and the first one's expected lead."""
    wins = BradleyTerry(np.column_stack(totals[:4]), size, PRIOR_PRECISION)
    proposal = _Proposal(totals, links, size)
    strengths = proposal.fit(start)
    # A bot's results against the others at one table rise and fall together, as the ranks of a sample do.
    together = (sides + 1) / 3
    measured, granted = _scatter(
        totals.games, totals.wins, totals.deals, totals.squares, wins.chances(strengths)
    )
    if not totals.scored_games.any():
        # Grade sheets that were stored as wins alone rest on these very intervals.
        own_scatter = (measured + _ASSUMED_WITHOUT_POINTS) / (granted + _ASSUMED_WITHOUT_POINTS)
        return Estimate(strengths, proposal.deviations(strengths, own_scatter, together)[0])

    wins_scatter = _pooled_ratio(measured, granted)
    deviations, points_share = proposal.deviations(strengths, wins_scatter, together)
    scale, scale_doubt = _scale_of_wins(totals, wins, strengths)
    proposed, trust = scale * (strengths - strengths.mean()), (ELO_PER_LOGIT / _TRUST_ELO) ** 2
    wins = BradleyTerry(np.column_stack(totals[:4]), size, trust, prior_means=proposed)
    strengths = wins.most_likely(proposed)

    information = wins.information(strengths)
    known = wins.by_bot(information)
    wins_weight = known / (known + trust)
    inherited = _inherited(strengths - proposed, 1 - wins_weight, links, proposal.likeness)
    strengths = strengths + inherited
    from_wins = wins.by_bot(information * wins_scatter) * together / (known + trust) ** 2
    variance = (scale * deviations) ** 2
    from_style = (_STYLE_ELO / ELO_PER_LOGIT) ** 2 + (scale_doubt * (proposed - np.median(proposed))) ** 2
    # What the wins share with the points is in `variance` already.
    variance += points_share * ((1 - wins_weight) ** 2 * from_style + _UNSHARED * from_wins)
    return Estimate(strengths, np.sqrt(variance + (inherited / 2) ** 2))


def _inherited(corrections: Vector, unproven: Vector, links: Vector, likeness: Vector) -> Vector:
    """Passes on what the wins said of a version to its successor.

    That holds as far as the successor's own wins are few, and its points look like the same bot's.
    """
    later, earlier = links[:, :2].T.astype(np.intp)
    inherited = np.zeros_like(corrections)
    for _ in range(_GENERATIONS):
        inherited[later] = likeness * unproven[later] * (corrections + inherited)[earlier]
    return inherited


class _Proposal:
    """Fits soft wins, the wins of games whose points are not known, and the links, all together."""

    def __init__(self, totals: Totals, links: Vector, size: int) -> None:
        self._totals, self._links, self._size = totals, links, size
        self._scored = np.flatnonzero(totals.scored_games)
        self._unscored = np.flatnonzero(totals.games > totals.scored_games)
        self._played = len(self._scored) + len(self._unscored)
        self.likeness: Vector = np.ones(len(links))
        """For each link, from 1 down to 0 as its games make a small change less likely than it was."""
        self._model = self._with_links(np.full(len(links), (_CHANGES[-1, 1] / ELO_PER_LOGIT) ** 2))

    def fit(self, start: Vector | None) -> Vector:
        """Fits with loose links, and then again with each as tight as its games allow."""
        strengths = self._model.most_likely(start)
        if len(self._links):
            self._model = self._with_links(self._link_variances(strengths))
            strengths = self._model.most_likely(strengths)
        return strengths

    def deviations(self, strengths: Vector, wins_scatter: Vector, together: float) -> tuple[Vector, Vector]:
        """Returns each bot's deviation, and the share of what is known of it that comes from points."""
        totals, scored = self._totals, self._scored
        games, chances = totals.scored_games[scored], self._model.chances(strengths)[: len(scored)]
        deals = totals.deals[scored] * games / totals.games[scored]
        soft, squares = totals.soft_wins[scored], totals.soft_squares[scored]
        soft_scatter = _pooled_ratio(*_scatter(games, soft, deals, squares, chances, _SOFT_WEIGHT))
        information = self._model.information(strengths)
        ratios = [together * soft_scatter, together * wins_scatter[self._unscored], np.ones(len(self._links))]
        row = np.arange(len(information))
        from_points, from_games, from_all = (
            self._model.by_bot(information * (row < end)) + 1e-12
            for end in (len(scored), self._played, len(row))
        )
        # Versions that are known mostly through each other must not make up the field's mean.
        deviations = self._model.deviations(
            strengths, information * np.concatenate(ratios), from_games / from_all
        )
        return deviations, from_points / from_games

    def _with_links(self, variances: Vector) -> BradleyTerry:
        totals, scored, unscored = self._totals, self._scored, self._unscored
        games = totals.scored_games[scored]
        soft = np.clip(totals.soft_wins[scored], 0, games)  # taking luck out can carry it a little beyond
        drawn = 4 / (variances * _LINK_SLOPE**2)
        parts = [
            (totals.a[scored], totals.b[scored], _SOFT_WEIGHT * games, _SOFT_WEIGHT * soft),
            [each[unscored] for each in (totals.a, totals.b)]
            + [totals.games[unscored] - totals.scored_games[unscored]]
            + [totals.wins[unscored] - totals.scored_wins[unscored]],
            (self._links[:, 0], self._links[:, 1], drawn, drawn / 2),
        ]
        return BradleyTerry(
            np.concatenate([np.column_stack(part) for part in parts]),
            self._size,
            PRIOR_PRECISION,
            slopes=np.repeat([_SOFT_SLOPE, 1, _LINK_SLOPE], [len(scored), len(unscored), len(drawn)]),
            offsets=np.concatenate([np.zeros(self._played), self._links[:, 2]]),
        )

    def _link_variances(self, strengths: Vector) -> Vector:
        """Weighs a small change against a large one, by the difference that each link's games show."""
        information = self._model.information(strengths)
        information[self._played :] = 0
        first, second = self._links[:, :2].T.astype(np.intp)
        known = self._model.by_bot(information) + PRIOR_PRECISION
        noise = (1 / known[first] + 1 / known[second])[:, None]
        shares, variances = _CHANGES[:, 0], (_CHANGES[:, 1] / ELO_PER_LOGIT) ** 2
        fitted = (strengths[first] - strengths[second] - self._links[:, 2])[:, None]
        measured = fitted * (1 + noise / variances[-1])  # the loose link has shrunk it by this much
        log_odds = np.log(shares) - np.log(variances + noise) / 2 - measured**2 / (variances + noise) / 2
        weights = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
        self.likeness = np.minimum(weights[:, 0] / shares[0], 1)
        kept = (weights * variances / (variances + noise)).sum(axis=1)
        return np.asarray(noise[:, 0] * kept / (1 - kept))


def _scatter(
    games: Vector, total: Vector, deals: Vector, squares: Vector, chances: Vector, weight: float = 1
) -> tuple[Vector, Vector]:
    """Returns how much each pair's deals scatter around the fit, and how much the fit assumes."""
    expected = games / deals * chances
    measured = weight * np.maximum(squares - 2 * expected * total + deals * expected**2, 0)
    return measured, games * chances * (1 - chances)


def _pooled_ratio(measured: Vector, granted: Vector) -> Vector:
    """Returns each pair's scatter as a multiple of the assumed one, drawn towards the league's."""
    in_the_league = (measured.sum() + _ASSUMED_VARIANCE) / (granted.sum() + _ASSUMED_VARIANCE)
    usual = max(in_the_league, _MIN_USUAL_SCATTER)
    return np.asarray((measured + usual * _ASSUMED_VARIANCE) / (granted + _ASSUMED_VARIANCE))


def _scale_of_wins(totals: Totals, wins: BradleyTerry, strengths: Vector) -> tuple[float, float]:
    """Finds the factor by which the strengths best foretell the wins, and its deviation."""
    leads, scale, precision = wins.log_odds(strengths), 1.0, _SCALE_DOUBT**-2
    for _ in range(4):
        gradient = leads @ (totals.wins - totals.games * wins.chances(scale * strengths))
        curvature = leads**2 @ wins.information(scale * strengths) + precision
        step = float((gradient - precision * (scale - 1)) / curvature)
        scale = min(max(scale + step, scale / 2), 2 * scale)
    return float(scale), float(curvature**-0.5)
