"""A running program, as its caller sees it on every operating system."""

import os
import re
import signal
import stat
from abc import ABC, abstractmethod
from typing import Self

from bots_sandbox.cells import CellLines, is_from_notebook
from bots_sandbox.errors import Exited, Violation
from bots_sandbox.launch import Launch, Place
from bots_sandbox.limits import MIB, Allowance
from bots_sandbox.messages import message
from bots_sandbox.output import Accept, Answer, Output
from bots_sandbox.program import Program

# Node.js prints a long trace of its own code after the words that give the cause.
_LOG_TAIL_LENGTH = 4000


class Process(ABC):
    def __init__(self, launch: Launch, place: Place) -> None:
        self.cpu = 0.0
        """Seconds of computing so far, start-up included."""
        self.idle = 0.0
        """Seconds so far in which a request was waiting and the program was not computing."""
        self.peak_memory: int | None = None
        self.output = Output(place.limits)
        self._launch = launch
        self._limits = place.limits
        self._workspace = place.workspace
        self._own_folder = place.folders.program
        self._renamed: tuple[str, str] | None = None
        self._cells: CellLines | None = None
        self._asked = self._ended = self._closed = False

    @abstractmethod
    def ask(self, request: bytes, accept: Accept[Answer], allowance: Allowance) -> Answer:
        """Sends a request and waits for the first line that `accept` takes. Raises Violation."""

    def wait(self, allowance: Allowance) -> None:
        """Gives it no input, and lets it run to its end. Raises Violation unless it succeeds."""
        self._end_input()
        try:
            self.ask(b"", lambda line: None, allowance)
        except Exited as exited:
            if exited.status:
                raise
        finally:
            self._end_once()

    def scratch_file(self, name: str, max_bytes: int) -> bytes | None:
        """Ends the program, and reads a file's start from scratch. None if it is missing or a link."""
        self._end_once()
        path = self._workspace.scratch / name
        try:
            if not stat.S_ISREG(path.lstat().st_mode):
                return None
            with path.open("rb") as file:
                return file.read(max_bytes)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return None

    def close(self) -> None:
        """Ends the program and removes its folders. Closing twice is harmless."""
        if not self._closed:
            self._closed = True
            try:
                self._end_once()
            finally:
                self._workspace.remove()

    def show_own_name(self, program: Program) -> None:
        """Makes the log show a single file under its author's name for it, and a notebook's cells."""
        if is_from_notebook(source := program.files.get(program.entry, b"")):
            self._cells = CellLines(program.entry, source)
        if program.sent_as:
            self._renamed = min(program.files, key=lambda path: "/" in path), program.sent_as

    def log(self, start: int = 0, stop: int | None = None) -> str:
        """Gives what the program printed besides its answers, without this machine's paths."""
        text = self.output.log.text(start, stop)
        if os.sep in text:  # this runs for each decision's part of a log
            for folder in (self._own_folder, self._own_folder.parent):
                text = text.replace(f"{folder}{os.sep}", "")
            for home in self._launch.homes:
                text = re.sub(rf"(?<![\w/>.]){re.escape(home + os.sep)}", "<runtime>/", text)
        if self._cells:
            text = self._cells.named(text)
        if self._renamed and self._renamed[0] in text:
            stored, sent = self._renamed
            text = re.sub(rf"(?<![\w.-]){re.escape(stored)}\b", lambda _: sent, text)
        return text

    def explain(self, violation: Violation) -> str:
        """Describes in one line, for an operator, how a self-test's program failed."""
        return f"it {violation} ({' '.join(self.log().split())[-300:] or 'and printed nothing'})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @abstractmethod
    def _end_input(self) -> None: ...

    @abstractmethod
    def _end(self) -> None:
        """Kills the program, and logs what it had still printed."""

    def _begin_request(self) -> bool:
        """Starts a request, and returns whether output that is already waiting should only be logged.

        Before the first request it should not, since a program may print its first answer at once.
        """
        self.output.begin_request()
        asked_before, self._asked = self._asked, True
        return asked_before

    def _end_once(self) -> None:
        if not self._ended:
            self._ended = True
            self._end()

    def _check_time(self, cpu: float, idle: float, allowance: Allowance) -> None:
        if cpu + idle > allowance.total:
            raise Violation("timeout", message("no_answer", seconds=f"{allowance.total:g}"))
        if cpu > allowance.cpu:
            raise self._out_of_time()
        if idle > allowance.idle:
            raise Violation("timeout", message("idled"))

    def _out_of_time(self) -> Violation:
        return Violation("timeout", message("out_of_time"))

    def _out_of_memory(self) -> Violation:
        return Violation("memory", message("out_of_memory", most=f"{self._limits.memory / MIB:g}"))

    def _exited(self, status: int) -> Violation:
        log_tail = self.output.log.text()[-_LOG_TAIL_LENGTH:]
        if status and any(sign in log_tail for sign in self._launch.out_of_memory):
            return self._out_of_memory()
        if status < 0:
            return Exited(status, message("signalled", signal=f"{-status} ({signal.strsignal(-status)})"))
        return Exited(status, message("exited", status=status))
