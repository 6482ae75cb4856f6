"""One pairing of a tournament, and how a match decides it."""

from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from itertools import permutations
from typing import NamedTuple

from tablic.testing.tally import Tally

MAX_EXTRA_DEALS = 3


class Part(StrEnum):
    GROUP = "group"
    """A round robin or the Swiss rounds. The other parts make up a knockout."""
    WINNERS = "winners"
    THIRD_PLACE = "third_place"
    LOSERS = "losers"
    GRAND_FINAL = "grand_final"
    RESET = "reset"


class Reason(StrEnum):
    GAMES = "games"
    FAULTS = "faults"
    SCORES = "scores"
    EXTRA_DEALS = "extra_deals"
    SEED = "seed"
    BYE = "bye"
    FORFEIT = "forfeit"
    AWARD = "award"


UNPLAYED = frozenset({Reason.BYE, Reason.FORFEIT, Reason.AWARD})


class Score(NamedTuple):
    """One bot's totals in one match."""

    wins: int
    faults: int
    points: int


class Outcome(NamedTuple):
    places: tuple[int | None, ...]
    """In the order of the fixture's entrants. None for one that forfeited."""
    reason: Reason


BYE = Outcome((1,), Reason.BYE)
Key = tuple[Part, int, int]


class Fixture(NamedTuple):
    part: Part
    round: int
    """Counted through the whole tournament, from 1."""
    number: int
    """Within its part and round, from 1."""
    entrants: tuple[int, ...]
    """Just one for a bye."""
    outcome: Outcome | None = None

    @property
    def key(self) -> Key:
        return self.part, self.round, self.number

    @property
    def forfeiting(self) -> list[int]:
        """The entrants that forfeited it."""
        if self.outcome is None:
            return []
        return [each for each, place in zip(self.entrants, self.outcome.places, strict=True) if place is None]

    def meetings(self) -> Iterator[tuple[int, int | None, float]]:
        """Each entrant, each of its opponents (None for a bye), and the points that it took from them."""
        if self.outcome is None:
            return
        seated = list(zip(self.entrants, self.outcome.places, strict=True))
        if len(seated) == 1:
            yield self.entrants[0], None, 0.0 if seated[0][1] is None else 1.0
        for (entrant, place), (opponent, other) in permutations(seated, 2):
            yield entrant, opponent, _points(place, other)

    def higher_seed(self, order: Sequence[int]) -> int:
        """The index of the entrant that comes first in a knockout's order."""
        return self.entrants.index(min(self.entrants, key=order.index))

    def forfeited_by(self, absent: Collection[int]) -> "Fixture":
        """Gives it with the absent as forfeiting. Any others keep their places, or draw if it is unplayed."""
        places = self.outcome.places if self.outcome else (1,) * len(self.entrants)
        left = tuple(None if each in absent else at for each, at in zip(self.entrants, places, strict=True))
        return self._replace(outcome=Outcome(left, Reason.FORFEIT))


def scores_of(tally: Tally) -> list[Score]:
    faults = [kinds.total() for kinds in tally.faults]
    return [Score(*totals) for totals in zip(tally.wins, faults, tally.points, strict=True)]


def group_outcome(scores: Sequence[Score]) -> Outcome:
    best_first = sorted((each.wins for each in scores), reverse=True)
    return Outcome(tuple(best_first.index(own.wins) + 1 for own in scores), Reason.GAMES)


def knockout_outcome(scores: Sequence[Score], higher_seed: int, *, extra_deals: bool) -> Outcome:
    """Decides a knockout match. `higher_seed` is the index in `scores` of the one first in the seeding."""
    first, second = scores
    for reason, lead in (
        (Reason.GAMES, first.wins - second.wins),
        (Reason.FAULTS, second.faults - first.faults),
        (Reason.SCORES, first.points - second.points),
    ):
        if lead:
            return Outcome((1, 2) if lead > 0 else (2, 1), Reason.EXTRA_DEALS if extra_deals else reason)
    return Outcome((2, 1) if higher_seed else (1, 2), Reason.SEED)


def is_level(scores: Sequence[Score]) -> bool:
    """Whether a knockout match needs another deal."""
    return len(set(scores)) == 1


def _points(place: int | None, other: int | None) -> float:
    if place is None:
        return 0.0
    if other is None or place < other:
        return 1.0
    return 0.5 if place == other else 0.0
