"""The requests of bot protocol 1. Each shows one seat only what it may see."""

from collections.abc import Mapping
from typing import Any

from tablic.game import Game
from tablic.referee.terms import Terms
from tablic.shuffle import bot_seed

PROTOCOL = 1
Request = dict[str, Any]


class Requests:
    """Writes one seat's requests, and remembers which moves that seat has been told."""

    def __init__(self, game: Game, seat: int) -> None:
        self._game = game
        self._seat = seat
        self._told_round = self._told_turns = 0

    def start(self, terms: Terms, parameters: Mapping[str, float] | None = None) -> Request:
        game = self._game
        return {
            "type": "start",
            "protocol": PROTOCOL,
            "seat": self._seat,
            "players": game.seating.players,
            "teams": game.seating.teams,
            "rules": game.rules.to_json(),
            "target": game.target,
            "limits": {"move_ms": terms.move_ms, "bank_ms": terms.bank_ms},
            "seed": bot_seed(game.seed, game.deal, self._seat),
            "parameters": dict(parameters or {}),
            "options": [{"ready": True}],
        }

    def play(self, bank_ms: int) -> Request:
        moves, more = self._game.round.options()
        request = self._position("play", bank_ms, more)
        request["options"] = [{"card": card, "take": take} for card, take in moves]
        return request

    def challenge(self, bank_ms: int) -> Request:
        state = self._game.round
        assert state.pending
        request = self._position("challenge", bank_ms, False)
        request["move"] = {"seat": state.mover, "card": state.pending.card, "take": state.pending.take}
        request["options"] = [{"challenge": False}, {"challenge": True}]
        return request

    def end(self, places: list[int]) -> Request:
        scores, recent = self._game.scores, self._recent()
        return {
            "type": "end",
            "scores": scores,
            "places": places,
            "recent": recent,
            "options": [{"ready": True}],
        }

    def skip_told_moves(self) -> None:
        """Counts the moves so far as told, as if the seat had just been sent a request."""
        self._recent()

    def _position(self, kind: str, bank_ms: int, more_options: bool) -> Request:
        game, state = self._game, self._game.round
        return {
            "type": kind,
            "round": len(game.rounds) - 1,
            "hand": state.hands[self._seat],
            "table": state.table,
            "captured": state.piles,
            "sweeps": state.sweeps,
            "scores": game.scores,
            "stock": len(state.stock),
            "hand_sizes": list(map(len, state.hands)),
            "last_capture": state.last_capture,
            "recent": self._recent(),
            "challenged": state.replay is not None,
            "bank_ms": bank_ms,
            "more_options": more_options,
        }

    def _recent(self) -> list[dict[str, Any]]:
        rounds, recent = self._game.rounds, []
        for number in range(self._told_round, len(rounds)):
            for turn in rounds[number].turns[self._told_turns :]:
                told = turn.to_json()
                told["round"] = number
                recent.append(told)
            self._told_turns = 0
        self._told_round, self._told_turns = len(rounds) - 1, len(rounds[-1].turns)
        return recent
