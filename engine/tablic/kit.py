"""Speaks the bot protocol, so that a Python bot is one function."""

import builtins
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping

from tablic.deck import card, cards
from tablic.light_typing import Any
from tablic.moves import Move
from tablic.rules import rules_from_json
from tablic.seating import Seating
from tablic.turn import Turn
from tablic.view import View

Play = Callable[[View], Move]
Doubt = Callable[[View], bool]

REQUESTS_VARIABLE = "TABLIC_REQUESTS"
"""Names a file to read the requests from, which leaves standard input to a debugger."""
_encode = json.JSONEncoder(separators=(",", ":")).encode  # so that any values fit in an answer's line


def run(play: Play, challenge: Doubt | None = None) -> None:
    """Answers requests until input ends. Whatever the bot prints goes to its log.

    If the bot has imported `random`, that module is seeded for each game, so matches repeat exactly.
    In a notebook no referee is listening, so it returns at once.
    """
    if in_notebook():
        return
    answers, sys.stdout = sys.stdout, sys.stderr
    answers.write("\n")  # ends a line that the bot may have left open while it loaded
    bot = Bot(play, challenge)
    path = os.environ.get(REQUESTS_VARIABLE)
    try:
        for line in _requests_in(path, bot) if path else sys.stdin:
            request = json.loads(line)
            answers.write(_encode({**bot.answer(request), "id": request["id"]}) + "\n")
            answers.flush()
    finally:
        sys.stdout = answers


def in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(builtins, "get_ipython")


def tablic_breakpoint(bot: "Bot") -> None:
    """Is called before the last request of a file, for a debugger to break on."""


def _requests_in(path: str, bot: "Bot") -> Iterator[str]:
    with open(path, encoding="utf-8-sig") as file:
        lines = [line for line in file if line.strip()]
    for number, line in enumerate(lines, 1):
        if number == len(lines):
            tablic_breakpoint(bot)
        yield line


class Bot:
    """Turns requests into views, and decisions into answers."""

    def __init__(self, play: Play, challenge: Doubt | None = None) -> None:
        self.play = play
        self.challenge = challenge

    def answer(self, request: Mapping[str, Any]) -> Mapping[str, Any]:
        kind = request["type"]
        if kind == "start":
            self._start(request)
        elif kind == "play":
            view = self._view(request)
            answer = _as_answer(self.play(view))
            if view.explained_moves:
                answer["values"] = [_as_value(*each) for each in view.explained_moves]
            return answer
        elif kind == "challenge":
            view = self._view(request)
            return {"challenge": bool(self.challenge and self.challenge(view))}
        first: Mapping[str, Any] = request["options"][0]
        return first

    def _start(self, request: Mapping[str, Any]) -> None:
        self._rules = rules_from_json(request["rules"])
        self._seating = Seating(request["players"], request["teams"])
        self._seat, self._target = request["seat"], request["target"]
        self._move_ms = request["limits"]["move_ms"]
        self._parameters = request.get("parameters")
        self._turns: dict[int, list[Turn]] = {}
        if "random" in sys.modules:
            sys.modules["random"].seed(request["seed"])

    def _view(self, request: Mapping[str, Any]) -> View:
        number, move = request["round"], request.get("move")
        turns = self._turns.get(number, [])
        turns += [Turn.from_json(turn) for turn in request["recent"] if turn["round"] == number]
        self._turns = {number: turns}
        return View(
            rules=self._rules,
            seating=self._seating,
            seat=self._seat,
            hand=cards(request["hand"]),
            table=cards(request["table"]),
            captured=[cards(pile) for pile in request["captured"]],
            sweeps=request["sweeps"],
            scores=request["scores"],
            stock=request["stock"],
            hand_sizes=request["hand_sizes"],
            last_capture=request["last_capture"],
            turns=turns,
            round_number=number,
            leader=number % self._seating.players,
            target=self._target,
            mover=move["seat"] if move else self._seat,
            pending=Move(card(move["card"]), cards(move["take"])) if move else None,
            replay=card(request["options"][0]["card"]) if request["challenged"] else None,
            move_ms=self._move_ms,
            bank_ms=request["bank_ms"],
            parameters=self._parameters,
        )


def _as_answer(move: object) -> dict[str, object]:
    if not isinstance(move, Move):
        raise TypeError(f"play() must return a Move, such as view.options[0], but it returned {move!r:.80}")
    return {"card": card(move.card), "take": cards(move.take)}


def _as_value(move: Move, value: float) -> object:
    try:
        return {**_as_answer(move), "value": float(value)}
    except (TypeError, ValueError, OverflowError):
        return f"{move!r:.60}, {value!r:.40}"  # the referee logs it, and the move stands
