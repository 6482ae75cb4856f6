"""Separates what a program prints into answers and its log."""

from collections.abc import Callable
from typing import TypeVar

from bots_sandbox.errors import Violation
from bots_sandbox.limits import KIB, MIB, Limits
from bots_sandbox.messages import message

Answer = TypeVar("Answer")
Accept = Callable[[bytes], Answer | None]
"""Parses a line into an answer, or returns None. It is called only for lines that start with a brace."""

_LEADING = b" \t\r\xef\xbb\xbf"  # white space and a byte-order mark


class Log:
    """Keeps the start and the end of a stream."""

    def __init__(self, size: int) -> None:
        self._half = size // 2
        self._head = bytearray()
        self._tail = bytearray()
        self.total = 0

    def add(self, chunk: bytes) -> None:
        self.total += len(chunk)
        room = self._half - len(self._head)
        self._head += chunk[:room]
        self._tail += chunk[room:]
        del self._tail[: -self._half]

    def text(self, start: int = 0, stop: int | None = None) -> str:
        """Returns what is kept of the stream between two earlier values of `total`."""
        stop, tail_start = self.total if stop is None else stop, self.total - len(self._tail)
        head, tail = (
            self._head[start:stop],
            self._tail[max(start - tail_start, 0) : max(stop - tail_start, 0)],
        )
        cut = stop - start - len(head) - len(tail)
        gap = f"\n[... {cut:,} bytes cut ...]\n".encode() if cut else b""
        return readable(bytes(head + gap + tail))


def readable(raw: bytes) -> str:
    """Decodes any bytes into text that is safe for a database and a terminal."""
    text = raw.decode(errors="backslashreplace").replace("\r\n", "\n")
    return text.translate(_CONTROL_ESCAPES)


_CONTROL_ESCAPES = {
    code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in "\t\n"
}


class Output:
    def __init__(self, limits: Limits) -> None:
        self.log = Log(limits.log)
        self._limits = limits
        self._printed = 0
        self._unfinished = b""
        self._ignored = b""
        self._inside_long_line = False

    @property
    def last_ignored(self) -> str:
        """The last line of standard output, whole or not, that didn't answer the current request."""
        return readable(self._unfinished.strip() or self._ignored.strip())

    def begin_request(self) -> None:
        """Moves any unfinished line to the log, so that it can't answer the next request."""
        if self._unfinished:
            self.log.add(self._unfinished)
        self._unfinished = self._ignored = b""
        self._inside_long_line = False

    def log_only(self, chunk: bytes) -> None:
        self.log.add(chunk)
        self._count(chunk)

    def find_answer(self, chunk: bytes, accept: Accept[Answer]) -> Answer | None:
        """Returns the first answer that this chunk of standard output completes, and logs the rest."""
        self._count(chunk)
        is_one_line = chunk.find(b"\n") == len(chunk) - 1 and not (self._unfinished or self._inside_long_line)
        if is_one_line and chunk.startswith(b"{") and len(chunk) <= self._limits.line:  # as nearly always
            if (answer := accept(chunk)) is None:
                self.log.add(chunk)
                self._ignored = chunk
            return answer
        if self._inside_long_line:
            rest_of_line, newline, chunk = chunk.partition(b"\n")
            self.log.add(rest_of_line + newline)
            self._inside_long_line = not newline
        text = self._unfinished + chunk
        end = text.rfind(b"\n") + 1
        lines, self._unfinished = text[:end], text[end:]

        # Jumping from brace to brace keeps a flood of plain lines cheap.
        position = 0
        while (brace := lines.find(b"{", position)) >= 0:
            start, position = lines.rfind(b"\n", 0, brace) + 1, lines.index(b"\n", brace) + 1
            if start < brace and lines[start:brace].strip(_LEADING):
                continue
            self._check_length(position - brace - 1)
            answer = accept(lines[brace:position])
            if answer is not None:
                if start or position < end:
                    self.log.add(lines[:start] + lines[position:])
                return answer

        if lines:
            self.log.add(lines)
            self._ignored = lines.rstrip().rpartition(b"\n")[2] or self._ignored
        if len(self._unfinished) > self._limits.line:
            self._skip_long_line()
        return None

    def _skip_long_line(self) -> None:
        line, self._unfinished = self._unfinished, b""
        self.log.add(line)
        self._ignored, self._inside_long_line = line, True
        if line.lstrip(_LEADING).startswith(b"{"):
            self._check_length(len(line))

    def _check_length(self, length: int) -> None:
        if length > self._limits.line:
            raise Violation("output", message("line_too_long", most=f"{self._limits.line / KIB:g}"))

    def _count(self, chunk: bytes) -> None:
        self._printed += len(chunk)
        if self._printed > self._limits.output:
            raise Violation("output", message("too_much_output", most=f"{self._limits.output / MIB:g}"))
