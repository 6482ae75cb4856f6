"""A new bot against an old one: the games that compare them, and what those add up to."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from tablic.referee import Bot, Leg, Match, Terms
from tablic.testing.sprt import Evidence, Sprt
from tablic.testing.tally import EloDifference, elo_difference, win_share

NEW, OLD = 0, 1


class ComparisonMatch(Match):
    """A match of a new bot against an old one.

    The old bot holds every other side, so a deal needs only one leg for each side.
    """

    @classmethod
    def of(cls, new: Bot, old: Bot, terms: Terms, seed: str, deals: int, *, sandboxed: bool) -> Self:
        return cls([new, *[old] * (terms.seating.sides - 1)], terms, seed, deals, sandboxed)

    def legs(self) -> Iterator[Leg]:
        return (leg for deal in range(self.deals) for leg in self.legs_of(deal))

    def legs_of(self, deal: int) -> list[Leg]:
        seating = self.terms.seating
        return [
            Leg(deal, tuple((seat - side) % seating.sides for seat in range(seating.players)))
            for side in range(seating.sides)
        ]

    @property
    def games(self) -> int:
        return self.deals * self.terms.seating.sides


@dataclass
class Score:
    """The new bot's score. Its share of a game is the part of the other sides that it beat; a tie is half."""

    deal_shares: Counter[float] = field(default_factory=Counter)
    game_shares: Counter[float] = field(default_factory=Counter)
    faults: list[int] = field(default_factory=lambda: [0, 0])
    """Of the new bot, and of the old."""

    def add_deal(self, games: list[Mapping[str, Any]]) -> None:
        """Adds all legs of a deal, as they stand in a record."""
        shares = [_share(game) for game in games]
        self.game_shares.update(shares)
        self.deal_shares[round(sum(shares) / len(shares), 9)] += 1
        for game in games:
            if game["fault"]:
                self.faults[min(OLD, game["seats"][game["fault"]["seat"]])] += 1

    @property
    def deals(self) -> int:
        return self.deal_shares.total()

    @property
    def games(self) -> int:
        return self.game_shares.total()

    @property
    def share(self) -> float:
        return _mean(self.deal_shares)

    def elo(self) -> EloDifference:
        return elo_difference(self.deal_shares)

    @property
    def is_weaker(self) -> bool:
        """Whether the new bot lost every game, or its whole interval lies below the old one."""
        return self.deals > 0 and (self.share == 0 or self.elo().high < 0)

    def games_without_duplicates(self) -> int | None:
        """Returns how many games on fresh cards would tell as much. None if all deals ended alike."""
        if len(self.deal_shares) < 2:
            return None
        return round(self.deals * _variance(self.game_shares) / _variance(self.deal_shares))

    def summary(self, sprt: Sprt) -> dict[str, object]:
        """Returns the figures as plain data, with None for one that is not finite."""
        elos = self.elo() if self.deals else (math.inf,) * 3
        elo, low, high = (round(each, 1) if math.isfinite(each) else None for each in elos)
        return {
            "games": self.games,
            "deals": self.deals,
            "score": self.share if self.deals else None,
            "elo": elo,
            "low": low,
            "high": high,
            **sprt.weigh(self.deal_shares)._asdict(),
            "faults": self.faults,
            "games_without_duplicates": self.games_without_duplicates(),
        }

    def to_json(self) -> dict[str, Any]:
        deals, games = sorted(self.deal_shares.items()), sorted(self.game_shares.items())
        return {"deals": deals, "games": games, "faults": self.faults}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        deals, games = (Counter(dict(data.get(key, ()))) for key in ("deals", "games"))
        return cls(deals, games, list(data.get("faults", (0, 0))))


@dataclass
class Margins:
    """The new bot's leads in points, which tell more than who won."""

    terms: Terms
    of_deals: Counter[float] = field(default_factory=Counter)
    of_games: Counter[float] = field(default_factory=Counter)

    def add_deal(self, games: list[Mapping[str, Any]]) -> None:
        self.of_games.update(margin(game, self.terms.target) for game in games)
        leads = margins_less_luck(games, self.terms)
        self.of_deals[round(sum(leads) / len(leads), 9)] += 1

    @property
    def mean(self) -> float:
        return _mean(self.of_games)

    def weigh(self, sprt: Sprt) -> Evidence:
        spread = math.sqrt(_variance(self.of_games)) if self.of_games else 0
        return sprt.weigh_margins(self.of_deals, max(spread, 1))


def margin(game: Mapping[str, Any], target: int) -> float:
    """Returns the new bot's lead over the other sides' mean. A fault loses to each by the whole target."""
    scores, own = list(game["scores"]), game["seats"].index(NEW)
    if game["fault"]:
        scores = [0 if side == game["fault"]["seat"] % len(scores) else target for side in range(len(scores))]
    return float(scores.pop(own) - sum(scores) / len(scores))


def margins_less_luck(games: Sequence[Mapping[str, Any]], terms: Terms) -> list[float]:
    """Returns the new bot's lead in each game, less what its cards were worth over the other sides'."""
    from tablic.ratings.evidence import luck_to_take_out  # loads NumPy, which a test by wins is spared

    found = []
    for game, luck in zip(games, luck_to_take_out(terms.rules, terms.seating, games).tolist(), strict=True):
        own = luck.pop(game["seats"].index(NEW))
        found.append(margin(game, terms.target) - (own - sum(luck) / len(luck)))
    return found


def _share(game: Mapping[str, Any]) -> float:
    places = list(game["places"])
    own = places.pop(game["seats"].index(NEW))
    return sum(win_share(own, other) for other in places) / len(places)


def _mean(shares: Counter[float]) -> float:
    return sum(share * count for share, count in shares.items()) / shares.total()


def _variance(shares: Counter[float]) -> float:
    mean = _mean(shares)
    return sum((share - mean) ** 2 * count for share, count in shares.items()) / shares.total()
