"""Plays a record's moves on the engine, and checks everything that the record says."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args

from tablic.deck import Card
from tablic.errors import BadRules, IllegalMove
from tablic.game import Game, check_target, places_after_fault, winner
from tablic.moves import Move
from tablic.records.read import BadRecord, Record
from tablic.referee.decisions import Decision, make
from tablic.referee.fault import FaultKind
from tablic.round import Round
from tablic.rules import rules_from_json
from tablic.seating import Seating
from tablic.shuffle import shuffled_deck
from tablic.turn import Turn


class Step(NamedTuple):
    round_number: int
    turn: Turn
    table: tuple[Card, ...]
    """As it stood before the move."""
    swept: bool
    state: Round
    """After the move. It changes as the replay goes on."""


class Replay:
    """Plays a record on the engine. Raises BadRecord at the first thing that is wrong."""

    def __init__(self, record: Record) -> None:
        self.record = record
        try:
            self.rules = rules_from_json(record["rules"])
        except BadRules as error:
            raise BadRecord(f"rules: {error}") from None
        try:
            self.seating = Seating(record["players"], record["teams"])
            check_target(record["target"])
        except BadRules as error:
            raise BadRecord(str(error)) from None
        _expect("the record", "the number of bots", len(record["bots"]), self.seating.sides)

    def verify(self) -> None:
        games, legs = self.record["games"], sorted(self.seating.legs())
        if not games:
            raise BadRecord("the record holds no game")
        played: dict[int, list[tuple[int, ...]]] = {}
        for index, game in enumerate(games):
            for _ in self.steps(index):
                pass
            played.setdefault(game["deal"], []).append(tuple(game["seats"]))
        if self.record.get("single") is True:
            _expect("a single game's record", "the number of games", len(games), 1)
            return
        for deal in range(len(played)):
            if sorted(played.get(deal, [])) != legs:
                raise BadRecord(f"deal {deal} is not played exactly once in each of its {len(legs)} legs")

    def steps(self, index: int) -> Iterator[Step]:
        """Plays a game move by move.

        A game's seats are checked at once, and the rest as the steps are taken.
        """
        recorded, place = self.record["games"][index], f"game {index + 1}"
        if tuple(recorded["seats"]) not in self.seating.legs():
            raise BadRecord(f"{place}: the seats {recorded['seats']!s:.40} are not a leg of this seating")
        return self._steps(self.new_game(index), recorded, place)

    def new_game(self, index: int) -> Game:
        record = self.record
        return Game(
            self.rules, record["seed"], self.seating, record["target"], record["games"][index]["deal"]
        )

    def decisions(self, index: int, game: Game) -> Iterator[Decision]:
        """Yields the decisions of a game whose steps hold.

        Make each on `game`, a new one, before taking the next.
        """
        for recorded_round in self.record["games"][index]["rounds"]:
            for move in recorded_round["moves"]:
                yield from _decisions(game.round, Turn.from_json(move))

    def _steps(self, game: Game, recorded: Mapping[str, Any], place: str) -> Iterator[Step]:
        for number, recorded_round in enumerate(recorded["rounds"]):
            where = f"{place}, round {number + 1}"
            if len(game.rounds) <= number:
                raise BadRecord(
                    f"{where}: the {'game was over' if game.over else 'round before is unfinished'}"
                )
            yield from _round_steps(game, number, recorded_round, where)
        _check_result(game, recorded, place)


def _round_steps(game: Game, number: int, recorded: Mapping[str, Any], place: str) -> Iterator[Step]:
    state = game.round
    if tuple(recorded["deck"]) != shuffled_deck(game.seed, game.deal, number):
        raise BadRecord(f"{place}: the deck does not follow from the seed")
    _expect(place, "the leader", recorded["leader"], state.leader)
    for count, move in enumerate(recorded["moves"], 1):
        turn, where = Turn.from_json(move), f"{place}, move {count}"
        if state.over:
            raise BadRecord(f"{where}: the round was over")
        _expect(where, "the seat", turn.seat, state.mover)
        table, sweeps = tuple(state.table), sum(state.sweeps)
        try:
            for decision in _decisions(state, turn):
                make(game, decision)
        except IllegalMove as error:
            raise BadRecord(f"{where}: {error}") from None
        yield Step(number, turn, table, sum(state.sweeps) > sweeps, state)
    _expect(place, "the points", recorded["points"], state.points() if state.over else None)


def _decisions(state: Round, turn: Turn) -> Iterator[Decision]:
    if turn.challenged:
        yield Move(turn.card, turn.challenged.take)
        if not state.pending:
            raise IllegalMove("only a short move can be challenged, and only with challenges on")
        if turn.challenged.by not in state.to_ask:
            raise IllegalMove(f"seat {turn.challenged.by} is no opponent, so it can't challenge")
        while state.pending:
            yield state.seat == turn.challenged.by
    yield Move(turn.card, turn.take)
    while state.pending:
        yield False


def _check_result(game: Game, recorded: Mapping[str, Any], place: str) -> None:
    fault = recorded["fault"]
    if game.over == bool(fault):
        raise BadRecord(
            f"{place}: " + ("a finished game can't end in a fault" if fault else "it is unfinished")
        )
    if fault and (
        fault["seat"] not in range(game.seating.players) or fault["kind"] not in get_args(FaultKind)
    ):
        raise BadRecord(f"{place}: the fault's seat or kind doesn't exist")
    places = places_after_fault(game.seating, fault["seat"]) if fault else game.places()
    _expect(place, "the scores", recorded["scores"], game.scores)
    _expect(place, "the places", recorded["places"], places)
    _expect(place, "the winner", recorded["winner"], winner(places))


def _expect(place: str, what: str, recorded: object, true: object) -> None:
    if recorded != true:
        raise BadRecord(f"{place}: {what} should be {true}, but the record says {recorded!s:.60}")
