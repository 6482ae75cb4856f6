"""Plays a match: every deal, once for each leg."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from bots_sandbox import Program
from tablic.game import Game, places_after_fault
from tablic.records.write import game_json, record_head
from tablic.referee.decisions import Decision
from tablic.referee.fault import Fault
from tablic.referee.player import Player
from tablic.referee.terms import Terms
from tablic.referee.values import GameValued, Valued


class Bot(NamedTuple):
    name: str
    program: Program
    """Ready to run: see `bots_sandbox.build`."""


class Leg(NamedTuple):
    deal: int
    seats: tuple[int, ...]
    """The bot in each seat."""


class Report(NamedTuple):
    game: dict[str, Any]
    """As it stands in the record."""
    logs: list[str]
    """By seat. Private to each bot's owner."""
    fault: Fault | None
    sweeps: list[int]
    """By side, over finished rounds."""
    log_parts: Sequence[list[str]] = ()
    """By seat, its log cut by request."""
    values: Sequence[list[Valued]] = ()
    """By seat, the decisions that came with values. As private as the logs."""

    def game_values(self, index: int) -> list[GameValued]:
        """Lists every seat's values, for the game that stands at `index` in its match."""
        return [{"game": index, "seat": seat, **each} for seat, own in enumerate(self.values) for each in own]


class Seated(Protocol):
    """Whoever holds a seat for one game. `Player` explains the methods."""

    def start(self, parameters: Mapping[str, float] | None = None) -> None: ...

    def decide(self) -> Decision: ...

    def end(self, places: list[int]) -> None: ...

    def usage(self) -> dict[str, object]: ...

    def log(self) -> str: ...

    def log_parts(self) -> list[str]: ...

    def values(self) -> list[Valued]: ...


@dataclass(frozen=True)
class Match:
    """A match with one bot for each side. A SandboxError from playing it is never a bot's fault."""

    bots: Sequence[Bot]
    terms: Terms
    seed: str
    deals: int
    sandboxed: bool
    parameters: Sequence[Mapping[str, float]] = ()
    """For the first few bots, values that override those of their bot.toml."""

    def __post_init__(self) -> None:
        if len(self.bots) != self.terms.seating.sides:
            raise ValueError(f"this seating needs {self.terms.seating.sides} bots, not {len(self.bots)}")

    def legs(self) -> Iterator[Leg]:
        return (Leg(deal, seats) for deal in range(self.deals) for seats in self.terms.seating.legs())

    @property
    def games(self) -> int:
        return self.deals * len(self.terms.seating.legs())

    def record(self, games: Sequence[dict[str, Any]]) -> dict[str, Any]:
        terms, names = self.terms, [bot.name for bot in self.bots]
        return record_head(terms.rules, terms.seating, terms.target, self.seed, names) | {
            "games": list(games)
        }

    def play(self) -> Iterator[Report]:
        return map(self.play_leg, self.legs())

    def play_leg(self, leg: Leg) -> Report:
        """Plays one game, with fresh processes so that no bot can remember the deal."""
        terms = self.terms
        return self.play_game(Game(terms.rules, self.seed, terms.seating, terms.target, leg.deal), leg)

    def play_game(self, game: Game, leg: Leg) -> Report:
        """Seats the bots as the leg says, and plays a game that has just been dealt."""
        terms = self.terms
        with contextlib.ExitStack() as processes:
            players = [
                processes.enter_context(self.seat(index, game, seat)) for seat, index in enumerate(leg.seats)
            ]
            by_bot = dict(enumerate(self.parameters))
            places, fault = _play_game(game, players, [by_bot.get(index) for index in leg.seats])
        played = game_json(game, leg.seats, places, fault.to_json() if fault else None)
        played["usage"] = [player.usage() for player in players]
        finished = [state for state in game.rounds if state.over]
        sweeps = [sum(state.sweeps[side] for state in finished) for side in range(terms.seating.sides)]
        logs, parts = [player.log() for player in players], [player.log_parts() for player in players]
        return Report(played, logs, fault, sweeps, parts, [player.values() for player in players])

    def seat(self, index: int, game: Game, seat: int) -> contextlib.AbstractContextManager[Seated]:
        """Starts the bot with this index for one game."""
        return Player(self.bots[index].program, game, seat, self.terms, sandboxed=self.sandboxed)


def _play_game(
    game: Game, players: Sequence[Seated], parameters: Sequence[Mapping[str, float] | None]
) -> tuple[list[int], Fault | None]:
    started: list[Seated] = []
    try:
        for player, own in zip(players, parameters, strict=True):
            player.start(own)
            started.append(player)
        while not game.over:
            players[game.round.seat].decide()
        places, fault = game.places(), None
    except Fault as error:
        places, fault = places_after_fault(game.seating, error.seat), error
    for seat, player in enumerate(started):
        if fault is None or fault.seat != seat:
            with contextlib.suppress(Fault):  # the result stands
                player.end(places)
    return places, fault
