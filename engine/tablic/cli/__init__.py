"""The `tablic` command."""

import importlib
import io
import os
import sys

import click

_COMMANDS = {
    "new": "Write a commented starter bot.",
    "check": "Run the check that a site runs on an upload.",
    "match": "Play a match on duplicate deals.",
    "test": "Find out whether one version is stronger than another.",
    "tune": "Search for the best values of a bot's parameters.",
    "tournament": "Play a round robin, and print a crosstable with ratings.",
    "rate": "Rate the bots of a folder of match records.",
    "play": "Play against bots in the terminal.",
    "login": "Keep your token for a site.",
    "submit": "Upload a bot, and follow it to its first rating.",
    "status": "Show your bots on the site, and the standings.",
    "fetch": "Download match records, and your own bots' logs.",
    "debug": "Stop in a debugger at one decision of a match.",
    "logout": "Forget your token for a site.",
    "show": "Tell a record move by move, or write a page that plays it.",
    "review": "List the moves where expert thinks that points were lost.",
    "verify": "Replay a record or a tournament's archive, and check it.",
    "moves": "List every legal move for positions on standard input.",
}
"""Each is the function of that name in the module of that name. Its summary is here, so --help loads none."""


class _LazyGroup(click.Group):
    """Loads only the command that is run, so that none waits for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for small arrays, threads only slow NumPy down
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command


def _show_version(context: click.Context, parameter: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        from importlib import metadata  # slow to load

        try:
            version = metadata.version("tablic-kit")
        except metadata.PackageNotFoundError:
            version = metadata.version("tablic-arena")
        click.echo(f"tablic, version {version.partition('+')[0]}")
        context.exit()


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
def main() -> None:
    """Write, try and study Tablić bots. Start with: tablic new"""
    os.environ.pop(
        "TABLIC_REQUESTS", None
    )  # left from debugging, it would keep a referee's bots from listening
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows code page may lack č or ♦
