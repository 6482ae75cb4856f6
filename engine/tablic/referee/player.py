"""One seat's process: its requests, its clock and its faults."""

import json
from typing import Self

from bots_sandbox import LANGUAGES, Allowance, Program, Violation, start
from bots_sandbox.limits import MIB
from bots_sandbox.output import readable
from tablic.errors import IllegalMove
from tablic.game import Game
from tablic.referee.answers import KEYS, Answer, answer_in, read_challenge, read_move
from tablic.referee.fault import Fault, FaultKind
from tablic.referee.library import kit_library
from tablic.referee.requests import Request, Requests
from tablic.referee.terms import Terms

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_SHOWN = 200


class Player:
    def __init__(self, program: Program, game: Game, seat: int, terms: Terms, *, sandboxed: bool) -> None:
        self.process = start(program, terms.limits(), sandboxed=sandboxed, library=kit_library())
        self._game = game
        self._seat = seat
        self._terms = terms
        self._must_flush = LANGUAGES[program.language].must_flush
        self._requests = Requests(game, seat)
        self._bank = terms.bank_ms / 1000
        self._start_cpu = self._start_idle = self._slowest = 0.0
        self._decisions = self._id = 0
        self._request, self._line = "", b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.close()

    def start(self) -> None:
        seconds = self._terms.start_ms / 1000
        self._ask(self._requests.start(self._terms), Allowance(seconds, seconds, seconds))
        self._start_cpu, self._start_idle = self.process.cpu, self.process.idle

    def decide(self) -> None:
        """Asks for the move or the challenge that the game waits for, and applies it."""
        bank_ms = int(self._bank * 1000)
        self._decisions += 1
        try:
            if self._game.round.pending:
                self._game.answer(read_challenge(self._ask_on_the_clock(self._requests.challenge(bank_ms))))
            else:
                self._game.play(read_move(self._ask_on_the_clock(self._requests.play(bank_ms))))
        except IllegalMove as error:
            raise self._fault("illegal", f"answered {self._shown_answer()}, but {error}") from None

    def end(self, places: list[int]) -> None:
        self._ask_on_the_clock(self._requests.end(places))

    def usage(self) -> dict[str, object]:
        memory = self.process.peak_memory
        return {
            "start_ms": round(self._start_cpu * 1000, 1),
            "cpu_ms": round((self.process.cpu - self._start_cpu) * 1000, 1),
            "slowest_ms": round(self._slowest * 1000, 1),
            "decisions": self._decisions,
            "peak_memory_mib": round(memory / MIB, 1) if memory else None,
        }

    def _ask_on_the_clock(self, request: Request) -> Answer:
        process, free = self.process, self._terms.move_ms / 1000
        before = process.cpu
        idle_left = self._terms.idle_ms / 1000 - (process.idle - self._start_idle)
        answer = self._ask(request, Allowance(free + self._bank, idle_left))
        spent = process.cpu - before
        if spent > self._slowest:
            self._slowest = spent
        if spent > free:
            self._bank = max(0, self._bank - (spent - free))
        return answer

    def _ask(self, request: Request, allowance: Allowance) -> Answer:
        request["id"] = self._id = self._id + 1
        key = KEYS[request["type"]]
        self._request, self._line = _encode(request), b""

        def accept(line: bytes) -> Answer | None:
            answer = answer_in(line, key, self._id)
            if answer is not None:
                self._line = line
            return answer

        try:
            return self.process.ask(self._request.encode() + b"\n", accept, allowance)
        except Violation as violation:
            raise self._fault(violation.kind, self._explained(violation, request)) from None

    def _explained(self, violation: Violation, request: Request) -> str:
        message = f"{violation} when asked to {request['type']}"
        if violation.kind in ("memory", "output") or self._line:
            return message
        ignored = self.process.output.last_ignored
        if violation.kind == "timeout" or ignored:
            message += f". Expected a line of JSON such as {_encode(request['options'][0]):.{_SHOWN}}"
        if ignored:
            message += f". The last line that was ignored: {ignored:.{_SHOWN}}"
        if violation.kind == "timeout" and self._must_flush:
            message += ". End each answer with a newline, and flush standard output"
        return message

    def _shown_answer(self) -> str:
        return readable(self._line.strip()[:_SHOWN])

    def _fault(self, kind: FaultKind, message: str) -> Fault:
        answer = readable(self._line.strip()) or self.process.output.last_ignored
        # A bot's own words can hold anything, lone surrogates included.
        return Fault(
            self._seat,
            kind,
            readable(message.encode(errors="backslashreplace")),
            self._request,
            answer[:2000],
        )
