"""Runs a Python bot on a file of requests, and stops at the last one. Its arguments are ENTRY and FUNCTION.

It stops in pdb, unless an editor or PYTHONBREAKPOINT has given `breakpoint()` another debugger.
"""

import bdb
import inspect
import io
import os
import pdb
import sys
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any

from bots_sandbox.languages import python_launcher
from tablic import kit


class _WithoutAnswers:
    """Standard output that drops the answers to the earlier requests, which would fill the screen."""

    def __init__(self) -> None:
        self.stream, self.drops = sys.stdout, True
        self._is_in_line = False

    def write(self, text: str) -> int:
        if self.drops and not self._is_in_line and (text == "\n" or text.startswith('{"')):
            return len(text)
        self._is_in_line = not text.endswith("\n")
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class _Stopper:
    """Mutes `breakpoint()` while the bot builds up its state, and enters the debugger at the last request."""

    def __init__(self) -> None:
        self.has_stopped = False
        self._terminal, self._hook = sys.stdin, sys.breakpointhook
        self._uses_pdb = inspect.isbuiltin(self._hook) and not os.environ.get("PYTHONBREAKPOINT")
        self._output = sys.stdout = _WithoutAnswers()
        sys.breakpointhook = lambda *arguments, **options: None
        if self._uses_pdb:
            sys.excepthook = self._after_crash

    def before_kit_decides(self, bot: kit.Bot) -> None:
        self._show_output()
        sys.stdin, sys.breakpointhook = self._terminal, self._hook
        bot.play = self._stopping_in(bot.play)
        if bot.challenge:
            bot.challenge = self._stopping_in(bot.challenge)

    def before_own_loop_reads(self, frame: FrameType) -> None:
        """For a bot without the kit. Its `sys.stdin` stays the requests, so pdb is given the terminal."""
        self.has_stopped = True
        self._show_output()
        if self._uses_pdb:
            sys.breakpointhook = lambda *arguments, **options: self._pdb().set_trace(sys._getframe(1))
            self._pdb().set_trace(frame)
        else:
            sys.breakpointhook = self._hook
            breakpoint()  # The bot is reading the request. Step out to it.

    def _show_output(self) -> None:
        """pdb offers line editing only on the real standard output."""
        sys.stdout, self._output.drops = self._output.stream, False

    def _stopping_in(self, decide: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def stop_and_decide(view: Any) -> Any:
            self.has_stopped = True
            if not self._uses_pdb:
                breakpoint()
                return decide(view)  # This is the decision. Step into it.
            debugger = self._pdb()
            decision = debugger.runcall(decide, view)
            if debugger.has_quit:
                raise SystemExit
            return decision

        return stop_and_decide

    def _after_crash(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, bdb.BdbQuit):
            raise SystemExit
        sys.__excepthook__(kind, error, trace)
        if trace:
            self._show_output()
            sys.stdin = self._terminal
            debugger = self._pdb()
            debugger.reset()
            debugger.interaction(None, trace)

    def _pdb(self) -> "_Pdb":
        if sys.stdin is self._terminal:
            return _Pdb()
        debugger = _Pdb(stdin=self._terminal, stdout=self._output.stream)
        debugger.use_rawinput = False
        return debugger


class _Pdb(pdb.Pdb):
    has_quit = False
    """`runcall` returns None after `quit`, as it does for a function that forgot its `return`."""

    def stop_here(self, frame: FrameType) -> bool:
        """Passes over the code that hands the bot its request."""
        is_own = frame.f_globals is globals() or frame.f_globals.get("__name__") == "codecs"
        return not is_own and super().stop_here(frame)

    def set_quit(self) -> None:
        self.has_quit = True
        super().set_quit()


class _Requests(io.RawIOBase):
    """Standard input for a bot that reads it itself. It gives a line at a time, and tells of the last."""

    def __init__(self, path: str, on_last: Callable[[FrameType], None]) -> None:
        with open(path, "rb") as file:
            self._left = file.read()
        self._on_last = on_last

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), self._left.find(b"\n") + 1 or len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        if size and not self._left:
            self._on_last(sys._getframe(1))
        return size


def main() -> None:
    entry, function = sys.argv[1:]
    stopper = _Stopper()
    kit.tablic_breakpoint = stopper.before_kit_decides
    requests = _Requests(os.environ[kit.REQUESTS_VARIABLE], stopper.before_own_loop_reads)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(requests), encoding="utf-8")
    fallback = python_launcher.FallbackFinder([], [])
    sys.meta_path.append(fallback)  # type: ignore[arg-type]
    python_launcher.run(entry, function, fallback)
    if not stopper.has_stopped:
        print("Nothing stopped: no function of the bot was called for that request.", file=sys.stderr)


if __name__ == "__main__":
    main()
