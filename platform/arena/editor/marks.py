"""Finds the lines of an author's own files that a compiler or a stack trace names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

_PYTHON_FRAME = re.compile(r'File "([^"]+)", line (\d{1,7})')
_KIT_RUN = re.compile(r'File "(?:[^"]*/)?tablic/[^"]+", line \d+, in run$')
_PLACE = re.compile(r"([^\s:()]+):(\d{1,7})\b")
_COMPILER_ERROR = re.compile(r"[\d:]* (?:fatal )?error: ")
_NAMED_ERROR = re.compile(
    r'(?:Exception in thread "\w+" |Unhandled exception\. )?'
    r"((?:[\w.]*(?:Error|Exception)\b|panic: |fatal error: ).*)"
)
# How other compilers and runtimes name a place, and the same as GCC or a stack trace has it.
_REWORDINGS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^error(?:\[E\d+\])?: (.*)\n *--> (.*)", r"\2: error: \1"),
        (r"^thread .* panicked at (.*):\n(.*)", r"\1\npanic: \2"),
        (r"^(\S+\.go:\d+(?::\d+)?): ", r"\1: error: "),
        (r"^(.+\.cs)\((\d+),\d+\): error (CS\d+): (.*)", r"\1:\2: error: \4 (\3)"),
        (r"\.cs:line ", ".cs:"),
    )
]
_LAST_LINES, _MAX_LINE_LENGTH, _MAX_MARKS = 400, 400, 20


class Mark(TypedDict):
    path: str
    line: int
    """From 1."""
    text: str


class _Place(NamedTuple):
    path: str
    line: int
    rest: str
    """The rest of the output line, after the line number."""


def marks_in(output: str, paths: Sequence[str]) -> list[Mark]:
    """Returns a mark for each compiler error, or else for the author's innermost line in a stack trace."""
    lines = [line[:_MAX_LINE_LENGTH] for line in output.split("\n")[-_LAST_LINES:]]
    for pattern, replacement in _REWORDINGS:
        lines = pattern.sub(replacement, "\n".join(lines)).split("\n")
    places = list(_places(_PLACE, lines, paths))
    if errors := [each for each in places if _COMPILER_ERROR.match(each.rest)]:
        return [_mark(each, _COMPILER_ERROR.sub("", each.rest, 1)) for each in errors[:_MAX_MARKS]]
    cause = next((found[1] for line in reversed(lines) if (found := _NAMED_ERROR.match(line))), "")
    if any(map(_PYTHON_FRAME.search, lines)):
        # Python lists the innermost call last. Frames before the kit's `run` only called it, so skip them.
        after_run = max((at for at, line in enumerate(lines) if _KIT_RUN.search(line)), default=0)
        innermost = list(_places(_PYTHON_FRAME, lines[after_run:], paths))[-1:]
    else:
        innermost = places[:1]
    return [_mark(each, cause) for each in innermost]


def _mark(place: _Place, text: str) -> Mark:
    return Mark(path=place.path, line=place.line, text=text)


def _places(pattern: re.Pattern[str], lines: Sequence[str], paths: Sequence[str]) -> Iterator[_Place]:
    for line in lines:
        for found in pattern.finditer(line):
            if path := _own_file(found[1], paths):
                yield _Place(path, int(found[2]), line[found.end() :])


def _own_file(named: str, paths: Sequence[str]) -> str | None:
    """Returns the author's file that a path in the output refers to, or None.

    The output may give a file's whole path in the sandbox, or, in Java, only its last part.
    """
    if "/lib/python" in named or "/site-packages/" in named or named.startswith(("/rustc/", "runtime/")):
        return None
    alike = [path for path in paths if f"/{named}".endswith(f"/{path}") or path.endswith(f"/{named}")]
    return max(alike, key=len, default=None)
