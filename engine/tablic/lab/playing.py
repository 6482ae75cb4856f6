"""A match in which functions and programs meet, under the one referee."""

import builtins
import contextlib
import os
import secrets
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import click

from bots_sandbox import Program
from tablic import kit
from tablic.cli.shared import built_bot
from tablic.game import DEFAULT_TARGET, Game
from tablic.lab.function_player import FunctionPlayer
from tablic.lab.result import MatchResult
from tablic.referee import Bot, Match, Report, Terms
from tablic.referee.match import Seated
from tablic.rules import BASIC, Rules
from tablic.rules.file import load_rules
from tablic.seating import Seating

Functions = tuple[kit.Play, kit.Doubt | None]
Entrant = str | os.PathLike[str] | kit.Play | Functions
_NO_PROGRAM = Program({}, "python", "")
_BAR_WIDTH = 30


@dataclass(frozen=True)
class _MixedMatch(Match):
    functions: Mapping[int, Functions] = field(default_factory=dict)
    """By the bot's index, for those that are no program."""

    def seat(self, index: int, game: Game, seat: int) -> contextlib.AbstractContextManager[Seated]:
        if index not in self.functions:
            return super().seat(index, game, seat)
        return contextlib.nullcontext(FunctionPlayer(kit.Bot(*self.functions[index]), game, seat, self.terms))


def match(
    *bots: Entrant,
    rules: Rules | str = BASIC,
    to: int = DEFAULT_TARGET,
    deals: int = 4,
    seed: str | int | None = None,
    teams: bool = False,
    parameters: Mapping[str, float] | None = None,
    sandbox: bool = False,
    progress: bool = True,
) -> MatchResult:
    """Plays a match on duplicate deals. Each bot is a BOT, a `play` function, or a pair `(play, challenge)`.

    Functions run in this process without a clock, so their exceptions and breakpoints come through, and an
    illegal move raises IllegalMove. `parameters` are for the first bot.
    """
    if len(bots) not in ((2,) if teams else (2, 3, 4)):
        raise ValueError(f"name {'two bots with teams' if teams else 'two to four bots'}, not {len(bots)}")
    if type(deals) is not int or deals < 1:
        raise ValueError(f"deals must be a whole number from 1, not {deals!r}")
    terms = Terms(
        load_rules(rules) if isinstance(rules, str) else rules, Seating(4 if teams else len(bots), teams), to
    )
    functions, entrants = {}, []
    for index, bot in enumerate(bots):
        if isinstance(bot, str | os.PathLike):
            entrants.append(_program(os.fspath(bot), sandboxed=sandbox))
        else:
            functions[index] = _functions(bot)
            entrants.append(Bot(getattr(functions[index][0], "__name__", type(bot).__name__), _NO_PROGRAM))
    seed = secrets.token_hex(8) if seed is None else str(seed)
    plan = _MixedMatch(_told_apart(entrants), terms, seed, deals, sandbox, [parameters or {}], functions)
    return MatchResult(plan, list(_with_progress(plan) if progress else plan.play()))


def _program(argument: str, *, sandboxed: bool) -> Bot:
    try:
        return built_bot(argument, sandboxed=sandboxed)
    except click.ClickException as error:
        raise ValueError(error.message) from None


def _functions(bot: object) -> Functions:
    match bot:
        case (play, challenge) if callable(play) and (challenge is None or callable(challenge)):
            return play, challenge
        case _ if callable(bot):
            return bot, None
    raise TypeError(f"a bot is a name, a path, a function play(view) or (play, challenge), not {bot!r:.60}")


def _told_apart(bots: Sequence[Bot]) -> list[Bot]:
    names = [bot.name for bot in bots]
    return [
        bot._replace(name=f"{bot.name} #{number}") if names.count(bot.name) > 1 else bot
        for number, bot in enumerate(bots, 1)
    ]


def _with_progress(plan: Match) -> Iterable[Report]:
    """Draws the bar only between games, so that it never writes over a debugger's prompt."""
    if kit.in_notebook():
        display = vars(builtins)["display"]  # IPython puts it there, so the kit need not depend on IPython

        def bar(played: int) -> dict[str, str]:
            text = f"{played} of {plan.games} games"
            return {
                "text/plain": text,
                "text/html": f'<progress value="{played}" max="{plan.games}"></progress> {text}',
            }

        shown = display(bar(0), raw=True, display_id=True)
        for played, report in enumerate(plan.play(), 1):
            if shown:
                shown.update(bar(played), raw=True)
            yield report
        return
    for played, report in enumerate(plan.play(), 1):
        if sys.stderr.isatty():
            done = _BAR_WIDTH * played // plan.games
            end = "\n" if played == plan.games else ""
            print(f"\r[{'#' * done:{_BAR_WIDTH}}] {played} of {plan.games} games", end=end, file=sys.stderr)
        yield report
