"""The `tablic` command."""

import importlib
import io
import os
import sys

import click

_COMMANDS = (
    *("new", "check", "match", "test", "tune", "tournament", "play"),
    *("login", "submit", "status", "fetch", "logout"),
    *("show", "review", "verify", "moves"),
)
"""Each is the function of that name in the module of that name."""


class _LazyGroup(click.Group):
    """Loads only the command that is run, so that none waits for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for small arrays, threads only slow NumPy down
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tablic-arena")
def main() -> None:
    """Write, try and study Tablić bots. Start with: tablic new"""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows code page may lack č or ♦
