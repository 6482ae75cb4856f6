"""Options and arguments that several commands take."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import click

from bots_sandbox import LANGUAGES, BadUpload, BuildFailed, Program, SandboxError, language_problem
from bots_sandbox.output import readable
from bots_sandbox.uploads import read_path
from tablic.cli import git
from tablic.errors import BadRules
from tablic.game import DEFAULT_TARGET, MAX_TARGET
from tablic.house import HOUSE_BOTS, house_program
from tablic.ismcts_program import ISMCTS, ismcts_problem, ismcts_program
from tablic.referee import Bot, Terms, build_bot
from tablic.rules import Rules
from tablic.rules.file import load_rules
from tablic.seating import Seating

_MAX_MS = 3_600_000
_MAX_JOBS = 61  # Windows allows no more


def _read_rules(context: click.Context, parameter: click.Parameter, value: str) -> Rules:
    try:
        return load_rules(value)
    except BadRules as error:
        raise click.BadParameter(printable(str(error))) from None


def _read_seed(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    if value is not None and value != value.encode(errors="replace").decode():
        raise click.BadParameter("the seed must be valid text")
    return value


rules_option = click.option(
    "--rules", default="basic", show_default=True, callback=_read_rules, metavar="basic|classic|FILE.toml"
)
target_option = click.option(
    "--to",
    "target",
    type=click.IntRange(1, MAX_TARGET),
    default=DEFAULT_TARGET,
    show_default=True,
    help="Points that end a game.",
)
seed_option = click.option(
    "--seed", callback=_read_seed, help="Any text; it fixes the cards.  [default: random]"
)
sandbox_option = click.option(
    "--sandbox", is_flag=True, help="Run bots in the sandbox, as a site does (Linux)."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, _MAX_JOBS), help="Games at a time.  [default: up to one for each core]"
)
move_ms_option = click.option(
    "--move-ms",
    type=click.IntRange(0, _MAX_MS),
    default=Terms.move_ms,
    show_default=True,
    help="CPU time for each decision.",
)
bank_ms_option = click.option(
    "--bank-ms",
    type=click.IntRange(0, _MAX_MS),
    default=Terms.bank_ms,
    show_default=True,
    help="Spare CPU time for each game.",
)


def seating(players: int | None, teams: bool) -> Seating:
    if teams and players not in (None, 4):
        raise click.UsageError(f"--teams needs 4 players, not {players}.")
    return Seating(4 if teams else players or 2, teams)


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_JOBS)


def read_bot(argument: str, *, sandboxed: bool) -> Bot:
    """Reads a house bot by its name, or an upload by its path or from git. It is not built yet."""
    path = Path(argument)
    if argument in HOUSE_BOTS:
        bot = Bot(argument, house_program(argument))
    elif argument == ISMCTS:
        if problem := ismcts_problem(sandboxed=sandboxed):
            raise click.ClickException(f"{ISMCTS} can't play: {problem}")
        bot = Bot(ISMCTS, ismcts_program())
    elif argument.startswith(git.PREFIX):
        with from_git(argument) as checkout:
            name = printable(f"{_name_of(checkout.path)}@{checkout.revision}")
            bot = Bot(name, _read_program(checkout.path, argument))
    else:
        bot = Bot(printable(_name_of(path)), _read_program(path, str(path)))
    if (sandboxed or bot.program.language != "python") and (
        problem := language_problem(bot.program.language, sandboxed=sandboxed)
    ):
        where = "in a sandbox here" if sandboxed else "here"
        raise click.ClickException(
            f"{LANGUAGES[bot.program.language].title} bots can't run {where}: {problem}"
        )
    return bot


def built_bot(argument: str, *, sandboxed: bool) -> Bot:
    bot = read_bot(argument, sandboxed=sandboxed)
    try:
        return bot._replace(program=build_bot(bot.program, sandboxed=sandboxed))
    except BuildFailed as failure:
        raise click.ClickException(f"{printable(argument)}: {failure}\n{failure.output}".strip()) from None


@contextlib.contextmanager
def from_git(argument: str) -> Iterator[git.Checkout]:
    try:
        with git.checked_out(argument) as checkout:
            yield checkout
    except git.GitError as error:
        raise click.ClickException(printable(f"{argument}: {error}.")) from None


def _name_of(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.stem


def _read_program(path: Path, shown: str) -> Program:
    try:
        path.stat()
        return read_path(path)
    except OSError as error:
        raise click.UsageError(
            f"{printable(shown)} is neither a house bot ({', '.join(HOUSE_BOTS)}) "
            f"nor a file: {error.strerror}."
        ) from None
    except BadUpload as error:
        raise click.ClickException(f"{printable(shown)}: {error}") from None


@contextlib.contextmanager
def machine_failures() -> Iterator[None]:
    try:
        yield
    except SandboxError as error:
        raise click.ClickException(f"This machine failed, and no bot is to blame: {error}") from None


def printable(text: str) -> str:
    """Puts someone else's text on one line, with nothing that a terminal would obey."""
    return readable(text.encode(errors="backslashreplace")).replace("\n", "\\n")
