"""One seat's process: its requests, its clock and its faults."""

import json
from collections.abc import Mapping
from itertools import pairwise
from typing import Self

import orjson

from bots_sandbox import LANGUAGES, Allowance, Limits, Program, Violation, start
from bots_sandbox.diagnosis import require_working_runtime
from bots_sandbox.host import IS_LINUX
from bots_sandbox.limits import MIB
from bots_sandbox.output import readable
from bots_sandbox.uploads.manifest import parameters_in
from tablic.errors import IllegalMove
from tablic.game import Game
from tablic.messages import message, paragraphs
from tablic.referee.answers import KEYS, Answer, answer_in, read_challenge, read_move
from tablic.referee.decisions import Decision, are_alike, as_answer, make
from tablic.referee.fault import Fault, FaultKind
from tablic.referee.library import kit_library
from tablic.referee.mistakes import Failure, advice_for
from tablic.referee.requests import Request, Requests
from tablic.referee.terms import Terms
from tablic.referee.values import Valued, ValueLog, read_values

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_SHOWN = 200


class Player:
    def __init__(self, program: Program, game: Game, seat: int, terms: Terms, *, sandboxed: bool) -> None:
        self.process = start(
            program, terms.limits(), sandboxed=sandboxed, library=kit_library(), preload=["tablic"]
        )
        self._program = program
        self._sandboxed = sandboxed
        self._game = game
        self._seat = seat
        self._terms = terms
        self._must_flush = LANGUAGES[program.language].must_flush
        self._requests = Requests(game, seat)
        self._bank = terms.bank_ms / 1000
        self._start_cpu = self._start_idle = self._slowest = 0.0
        self._id = 0
        self._decision_seconds: list[float] = []
        self._banks = [[0, terms.bank_ms]]
        self._log_marks: list[int] = []
        self._values = ValueLog(Limits.log)
        self._request = self._line = b""
        self._key = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.close()

    def start(self, parameters: Mapping[str, float] | None = None) -> None:
        """Starts the game. `parameters` override those of the program's bot.toml."""
        request = self._requests.start(
            self._terms, {**parameters_in(self._program.files), **(parameters or {})}
        )
        seconds = self._terms.start_ms / 1000
        self._ask(request, Allowance(seconds, seconds, seconds))
        self._start_cpu, self._start_idle = self.process.cpu, self.process.idle

    def decide(self) -> Decision:
        """Asks for the move or the challenge that the game waits for, and applies it."""
        try:
            decision = self._choose()
            make(self._game, decision)
        except IllegalMove as error:
            what = message("illegal_answer", answer=self._shown_answer(), reason=error.text)
            raise self._fault("illegal", what) from None
        return decision

    def rehearse(self, decision: Decision, *, only_option: bool) -> bool:
        """Asks again for a decision that an earlier process made, and applies nothing. True if it agrees."""
        try:
            return are_alike(self._choose(decision if only_option else None), decision)
        except IllegalMove:
            return False

    def end(self, places: list[int]) -> None:
        self._ask_on_the_clock(self._requests.end(places))

    def usage(self) -> dict[str, object]:
        memory = self.process.peak_memory
        return {
            "start_ms": round(self._start_cpu * 1000, 1),
            "cpu_ms": round((self.process.cpu - self._start_cpu) * 1000, 1),
            "slowest_ms": round(self._slowest * 1000, 1),
            "decisions": len(self._decision_seconds),
            "peak_memory_mib": round(memory / MIB, 1) if memory else None,
            "decision_ms": [round(seconds * 1000, 1) for seconds in self._decision_seconds],
            "move_ms": self._terms.move_ms,
            "bank_ms": self._banks,
        }

    def log(self) -> str:
        return self.process.log()

    def values(self) -> list[Valued]:
        return self._values.kept()

    def log_parts(self) -> list[str]:
        """Cuts the log before each request after `start`. Empty if the bot printed nothing."""
        total = self.process.output.log.total
        return [self.process.log(*span) for span in pairwise([0, *self._log_marks, total])] if total else []

    def _choose(self, only_option: Decision | None = None) -> Decision:
        bank_ms, before = round(self._bank * 1000), self.process.cpu
        if bank_ms != self._banks[-1][1]:
            self._banks.append([len(self._decision_seconds), bank_ms])
        is_challenge = self._game.round.pending is not None
        request = self._requests.challenge(bank_ms) if is_challenge else self._requests.play(bank_ms)
        if only_option is not None:
            request["options"] = [as_answer(only_option)]
        try:
            answer = self._ask_on_the_clock(request)
        finally:
            self._decision_seconds.append(self.process.cpu - before)
        if is_challenge:
            return read_challenge(answer)
        move = read_move(answer)
        if answer.get("values") is not None:
            values, problem = read_values(answer["values"], self._game.round, move)
            self.process.output.log.add(problem.encode(errors="backslashreplace"))
            if values:
                self._values.add(Valued(request=len(self._decision_seconds), values=values))
        return move

    def _ask_on_the_clock(self, request: Request) -> Answer:
        process, free = self.process, self._terms.move_ms / 1000
        before = process.cpu
        self._log_marks.append(process.output.log.total)
        idle_left = self._terms.idle_ms / 1000 - (process.idle - self._start_idle)
        try:
            answer = self._ask(request, Allowance(free + self._bank, idle_left))
        finally:
            spent = process.cpu - before
            if spent > self._slowest:
                self._slowest = spent
        if spent > free:
            self._bank = max(0, self._bank - (spent - free))
        return answer

    def _ask(self, request: Request, allowance: Allowance) -> Answer:
        request["id"] = self._id = self._id + 1
        self._key, self._line = KEYS[request["type"]], b""
        # Only the rules in `start` can hold letters outside ASCII, which bots get escaped.
        self._request = _encode(request).encode() if self._id == 1 else orjson.dumps(request)
        cpu_before = self.process.cpu
        try:
            return self.process.ask(self._request + b"\n", self._accept, allowance)
        except Violation as violation:
            raise self._fault_for(violation, request, self.process.cpu - cpu_before) from None

    def _accept(self, line: bytes) -> Answer | None:
        answer = answer_in(line, self._key, self._id)
        if answer is not None:
            self._line = line
        return answer

    def _fault_for(self, violation: Violation, request: Request, cpu: float) -> Fault:
        """Explains a violation. Raises SandboxError instead if the language itself has stopped working."""
        stage, log = request["type"], self.process.log()
        # A runtime loads some of its parts late, so a broken one may also show as a crash in mid-game.
        if stage == "start" or violation.kind == "crash":
            require_working_runtime(self._program, f"{violation}\n{log}", sandboxed=self._sandboxed)
        computed = violation.code == "out_of_time" or (
            violation.code == "no_answer" and cpu > self.process.idle
        )
        was_slow = computed and IS_LINUX  # elsewhere, waiting counts as computing
        fault = self._fault(violation.kind, self._explained(violation, request, was_slow))
        failure = Failure(self._program, stage, violation.code, log, self._sandboxed)
        advice = "" if was_slow else advice_for(failure)
        fault.advice = paragraphs(advice, self._time_used(violation, stage, cpu))
        return fault

    def _explained(self, violation: Violation, request: Request, was_slow: bool) -> str:
        what = message(f"asked_to_{request['type']}", what=violation.text)
        if violation.kind in ("memory", "output") or self._line:
            return what
        ignored = self.process.output.last_ignored
        kept_silent = violation.kind == "timeout" and not was_slow
        if kept_silent or (ignored and not was_slow):
            what = message("expected_json", what=what, example=_encode(request["options"][0])[:_SHOWN])
        if ignored:
            what = message("ignored_line", what=what, line=ignored[:_SHOWN])
        if kept_silent and self._must_flush:
            what = message("must_flush", what=what)
        return what

    def _time_used(self, violation: Violation, stage: str, cpu: float) -> str:
        terms = self._terms
        if violation.kind != "timeout":
            return ""
        if stage == "start":
            return message("time_to_start", limit=f"{terms.start_ms / 1000:g}", used=f"{cpu:.1f}")
        if violation.code == "idled":
            waited = self.process.idle - self._start_idle
            return message("time_to_wait", limit=f"{terms.idle_ms / 1000:g}", used=f"{waited:.1f}")
        used, left = round(cpu * 1000), round(self._bank * 1000)
        return message("time_to_decide", used=used, move=terms.move_ms, bank=terms.bank_ms, left=left)

    def _shown_answer(self) -> str:
        return readable(self._line.strip()[:_SHOWN])

    def _fault(self, kind: FaultKind, what: str) -> Fault:
        answer = readable(self._line.strip()) or self.process.output.last_ignored
        return Fault(self._seat, kind, what, self._request.decode(), answer[:2000])
