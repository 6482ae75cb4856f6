"""Shows how a long command is getting on."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

import click
from rich.console import Console
from rich.live import Live
from rich.text import Text

_SECONDS_BETWEEN_LINES = 10


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Shows progress: one line that changes on a terminal, and a line now and then in a log."""
    due = time.monotonic() + _SECONDS_BETWEEN_LINES

    def log(line: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            click.echo(line, err=True)

    if sys.stderr.isatty():
        with Live(Text("Playing"), console=Console(stderr=True), transient=True) as live:
            yield lambda line: live.update(Text(line))
    else:
        yield log
