"""Adds up, over many recorded games, where a bot's points and each opponent's came from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from tablic.records.replay import Replay, Step
from tablic.review import Mistake, review_game

SOURCES = ("cards", "most_cards", "sweeps", "challenges")
"""`challenges` holds the cards' points that a challenge made a side take, which `cards` leaves out."""
STAGES = ("1-12", "13-24", "25-36", "37-48", "end")
"""A round's moves, and then what is left on the table, with the bonus for most cards."""
_MOVES_IN_A_STAGE = 12


class Line(NamedTuple):
    """Points a round."""

    name: str
    own: float
    theirs: float

    @property
    def lead(self) -> float:
        return self.own - self.theirs


@dataclass
class Account:
    """A bot against one opponent. Each counter has points by source and by stage, and a few counts."""

    games: int = 0
    rounds: int = 0
    own: Counter[str] = field(default_factory=Counter)
    theirs: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Account") -> None:
        self.games += other.games
        self.rounds += other.rounds
        self.own.update(other.own)
        self.theirs.update(other.theirs)

    def line(self, name: str) -> Line:
        rounds = self.rounds or 1
        return Line(name, self.own[name] / rounds, self.theirs[name] / rounds)

    @property
    def total(self) -> Line:
        return self.line("points")

    def to_json(self) -> dict[str, Any]:
        names = ("wins", "faults", "challenged", "points", *SOURCES, *STAGES)
        own, theirs = ({name: counts[name] for name in names} for counts in (self.own, self.theirs))
        return {"games": self.games, "rounds": self.rounds, "own": own, "theirs": theirs}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["games"], data["rounds"], Counter(data["own"]), Counter(data["theirs"]))


def added_up(accounts: Iterable[Account]) -> Account:
    total = Account()
    for account in accounts:
        total.add(account)
    return total


def accounts_of_game(replay: Replay, index: int, bot: int) -> dict[int, Account]:
    """Sets a bot against each other one, by their places in the record's `bots`. Raises BadRecord.

    A win is a better place than that opponent's. A round that a fault cut short is left out.
    """
    game, seating = replay.record["games"][index], replay.seating
    sides, rounds = [Counter[str]() for _ in range(seating.sides)], 0
    for finished in _rounds(replay, index):
        rounds += 1
        for total, counts in zip(sides, finished, strict=True):
            total.update(counts)
    if game["fault"]:
        sides[seating.side(game["fault"]["seat"])]["faults"] = 1
    own, places, accounts = game["seats"].index(bot), game["places"], {}
    for side in range(seating.sides):
        if side != own:
            account = accounts[game["seats"][side]] = Account(1, rounds, sides[own].copy(), sides[side])
            account.own["wins"] = int(places[own] < places[side])
            account.theirs["wins"] = int(places[side] < places[own])
    return accounts


def deficit(game: Mapping[str, Any], bot: int) -> int:
    """Returns how far the bot ended behind the best other side. The worst games are the ones to review."""
    scores = list(game["scores"])
    own = scores.pop(game["seats"].index(bot))
    return int(max(scores) - own)


def mistakes_of(replay: Replay, index: int, bot: int, *, most: int, effort: float = 1) -> list[Mistake]:
    seats = frozenset(seat for seat, each in enumerate(replay.record["games"][index]["seats"]) if each == bot)
    return review_game(replay.record, index, most=most, seats=seats, effort=effort)["mistakes"]


def _rounds(replay: Replay, index: int) -> Iterator[list[Counter[str]]]:
    """Yields each side's counts for each round that was played to its end."""
    sides = [Counter[str]() for _ in range(replay.seating.sides)]
    for step in replay.steps(index):
        _add_move(sides[replay.seating.side(step.turn.seat)], step)
        if step.state.over:
            for counts, pile, points in zip(sides, step.state.piles, step.state.points(), strict=True):
                counts["points"], counts["end"] = points, points - sum(counts[stage] for stage in STAGES)
                in_pile = replay.rules.points_of(pile)
                counts["cards"] = in_pile - counts["challenges"]
                counts["most_cards"] = points - in_pile - counts["sweeps"]
            yield sides
            sides = [Counter() for _ in sides]


def _add_move(counts: Counter[str], step: Step) -> None:
    rules, turn = step.state.rules, step.turn
    won = rules.points_of((turn.card, *turn.take)) if turn.take else 0
    sweep = rules.sweep if step.swept else 0
    counts["sweeps"] += sweep
    counts[STAGES[(len(step.state.turns) - 1) // _MOVES_IN_A_STAGE]] += won + sweep
    if turn.challenged:
        withdrawn = turn.challenged.take
        counts["challenged"] += 1
        counts["challenges"] += won - (rules.points_of((turn.card, *withdrawn)) if withdrawn else 0)
