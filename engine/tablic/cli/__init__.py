"""The `tablic` command."""

import io
import sys

import click

from tablic.cli.check import check
from tablic.cli.match import match
from tablic.cli.moves import moves
from tablic.cli.new import new
from tablic.cli.play import play
from tablic.cli.show import show
from tablic.cli.verify import verify


@click.group(
    commands=[new, check, match, play, moves, verify, show],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tablic-arena")
def main() -> None:
    """Write, try and study Tablić bots. Start with: tablic new"""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows code page may lack č or ♦
