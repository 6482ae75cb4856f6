"""A seat that is held by plain functions in this process. It has no clock, and catches nothing."""

import json
import random
import time
from collections.abc import Mapping
from typing import Any

import orjson

from bots_sandbox import Limits
from tablic import kit
from tablic.game import Game
from tablic.referee.answers import read_challenge, read_move
from tablic.referee.decisions import Decision, make
from tablic.referee.requests import Request, Requests
from tablic.referee.terms import Terms
from tablic.referee.values import Valued, ValueLog, read_values


class FunctionPlayer:
    """Goes through the kit, so that a function sees what it would see as a program, and plays the same."""

    def __init__(self, bot: kit.Bot, game: Game, seat: int, terms: Terms) -> None:
        self._bot, self._game, self._terms = bot, game, terms
        self._requests = Requests(game, seat)
        self._random = random.getstate()
        self._decision_ms: list[float] = []
        self._values = ValueLog(Limits.log)

    def start(self, parameters: Mapping[str, float] | None = None) -> None:
        self._ask(self._requests.start(self._terms, parameters))

    def decide(self) -> Decision:
        state, bank_ms, began = self._game.round, self._terms.bank_ms, time.process_time()
        answer = self._ask(
            self._requests.challenge(bank_ms) if state.pending else self._requests.play(bank_ms)
        )
        self._decision_ms.append(round((time.process_time() - began) * 1000, 1))
        decision: Decision
        if state.pending:
            decision = read_challenge(answer)
        else:
            decision = read_move(answer)
            if "values" in answer:
                values, problem = read_values(answer["values"], state, decision)
                print(problem, end="")  # what a function prints is its log
                if values:
                    self._values.add(Valued(request=len(self._decision_ms), values=values))
        make(self._game, decision)
        return decision

    def end(self, places: list[int]) -> None:
        pass

    def usage(self) -> dict[str, object]:
        return {
            "start_ms": 0.0,
            "cpu_ms": round(sum(self._decision_ms), 1),
            "slowest_ms": max(self._decision_ms, default=0.0),
            "decisions": len(self._decision_ms),
            "peak_memory_mib": None,
            "decision_ms": self._decision_ms,
            "move_ms": self._terms.move_ms,
            "bank_ms": [[0, self._terms.bank_ms]],
        }

    def log(self) -> str:
        return ""

    def log_parts(self) -> list[str]:
        return []

    def values(self) -> list[Valued]:
        return self._values.kept()

    def _ask(self, request: Request) -> dict[str, Any]:
        """Gives the bot a `random` of its own, as a process has, and leaves the notebook's as it was."""
        outside = random.getstate()
        random.setstate(self._random)
        try:
            answer: dict[str, Any] = json.loads(
                json.dumps(self._bot.answer(orjson.loads(orjson.dumps(request))))
            )
            return answer
        finally:
            self._random = random.getstate()
            random.setstate(outside)
