"""A running program, as its caller sees it on every operating system."""

import signal
from abc import ABC, abstractmethod
from typing import Self

from bots_sandbox.errors import Violation
from bots_sandbox.languages import Language
from bots_sandbox.limits import MIB, Allowance, Limits
from bots_sandbox.output import Accept, Answer, Output
from bots_sandbox.workspace import Workspace


class Process(ABC):
    def __init__(self, language: Language, limits: Limits, workspace: Workspace) -> None:
        self.cpu = 0.0
        """Seconds of computing so far, start-up included."""
        self.idle = 0.0
        """Seconds so far in which it owed an answer and did not compute."""
        self.peak_memory: int | None = None
        self.output = Output(limits)
        self._language = language
        self._limits = limits
        self._workspace = workspace

    @abstractmethod
    def ask(self, request: bytes, accept: Accept[Answer], allowance: Allowance) -> Answer:
        """Sends a request and waits for the first line that `accept` takes. Raises Violation."""

    @abstractmethod
    def close(self) -> None:
        """Ends the program and removes its folders."""

    def log(self) -> str:
        """What the program printed besides its answers, without this machine's paths."""
        text = self.output.log.text()
        for folder in (self._workspace.program, self._workspace.program.parent):
            text = text.replace(f"{folder}/", "")
        return text

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check_time(self, cpu: float, idle: float, allowance: Allowance) -> None:
        if cpu + idle > allowance.total:
            raise Violation("timeout", f"gave no answer within {allowance.total:g} s")
        if cpu > allowance.cpu:
            raise Violation("timeout", "used up its computing time")
        if idle > allowance.idle:
            raise Violation("timeout", "waited too long without computing or answering")

    def _out_of_memory(self) -> Violation:
        return Violation("memory", f"needed more than {self._limits.memory / MIB:g} MiB of memory")

    def _exited(self, status: int) -> Violation:
        last_line = self.output.log.text().rstrip().rpartition("\n")[2]
        if status and self._language.out_of_memory in last_line:
            return self._out_of_memory()
        if status < 0:
            return Violation("crash", f"was ended by signal {-status} ({signal.strsignal(-status)})")
        return Violation("crash", f"exited with status {status}")
