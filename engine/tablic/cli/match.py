"""`tablic match`"""

import contextlib
import dataclasses
import secrets
import sys
from collections import Counter
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from tablic.cli import shared
from tablic.cli.league import league_options, league_terms
from tablic.cli.parameters import values_option
from tablic.cli.summary import print_summary
from tablic.records.file import RecordFile
from tablic.referee import Bot, Match, Report, Terms, explain_fault
from tablic.referee.parallel import play_in_parallel
from tablic.referee.values import decisions_as_text
from tablic.rules import Rules
from tablic.seating import Seating
from tablic.testing.tally import Tally

_GAMES_WORTH_A_JOB = 8


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT [BOT [BOT]]")
@shared.rules_option
@shared.target_option
@click.option(
    "--deals",
    type=click.IntRange(1),
    help="Each is played once per leg.  [default: 4; 2 for three bots; 1 for four]",
)
@shared.seed_option
@click.option("--teams", is_flag=True, help="Two bots play as pairs, each in two seats.")
@values_option
@league_options
@shared.move_ms_option
@shared.bank_ms_option
@shared.jobs_option
@shared.sandbox_option
@click.option(
    "--record", type=click.Path(dir_okay=False, path_type=Path), help="Write the match record here."
)
@click.option("--logs", is_flag=True, help="Show what the bots printed in each game.")
def match(
    *,
    bots: tuple[str, ...],
    rules: Rules,
    target: int,
    deals: int | None,
    seed: str | None,
    teams: bool,
    parameters: dict[str, float],
    league: str | None,
    site: str | None,
    move_ms: int,
    bank_ms: int,
    jobs: int | None,
    sandbox: bool,
    record: Path | None,
    logs: bool,
) -> None:
    """Play a match on duplicate deals.

    A BOT is a house bot (random, greedy, careful, expert), a file, an archive, a folder, or
    git:REVISION:PATH.
    """
    if len(bots) not in ((2,) if teams else (2, 3, 4)):
        raise click.UsageError(
            f"Name {'two bots with --teams' if teams else 'two to four bots'}, not {len(bots)}."
        )
    seating = Seating(4 if teams else len(bots), teams)
    terms = league_terms(Terms(rules, seating, target, move_ms, bank_ms), league, site)
    if terms.seating.sides == len(bots):
        seating = terms.seating  # two bots play as pairs in a league of pairs
    terms = dataclasses.replace(terms, seating=seating)
    with shared.machine_failures():
        built = {argument: shared.built_bot(argument, sandboxed=sandbox) for argument in dict.fromkeys(bots)}
        entrants = [built[argument] for argument in bots]
        seed = secrets.token_hex(8) if seed is None else seed
        plan = Match(entrants, terms, seed, deals or seating.default_deals, sandbox, [parameters])
        jobs = jobs or max(1, min(shared.cores(), plan.games // _GAMES_WORTH_A_JOB))
        try:
            _play(plan, jobs, record, show_logs=logs)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"Can't write {record or 'the results'}: {error.strerror}.") from None


def _play(plan: Match, jobs: int, record: Path | None, *, show_logs: bool) -> None:
    tally, labels = Tally(plan.terms.seating), _labels(list(plan.bots))
    first_faults: dict[int, str] = {}
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(RecordFile(record, plan.record([]))) if record else None
        reports = play_in_parallel(plan, jobs)
        hidden = show_logs or not sys.stderr.isatty()
        console = Console(stderr=True)
        for report in track(reports, "Playing", plan.games, console=console, transient=True, disable=hidden):
            tally.add(report.game)
            if file:
                file.add(report.game, report.game_values(tally.games - 1))
            if report.fault and (bot := report.game["seats"][report.fault.seat]) not in first_faults:
                first_faults[bot] = (
                    f"First fault of {labels[bot]}, in game {tally.games}:\n{explain_fault(report)}\n"
                )
            if show_logs:
                _print_logs(report, labels, tally.games)
    for explanation in first_faults.values():
        click.echo(explanation)
    print_summary(plan, tally, labels)


def _labels(bots: list[Bot]) -> list[str]:
    names = Counter(bot.name for bot in bots)
    return [
        f"{bot.name} #{number}" if names[bot.name] > 1 else bot.name for number, bot in enumerate(bots, 1)
    ]


def _print_logs(report: Report, labels: list[str], number: int) -> None:
    for seat, log in enumerate(report.logs):
        title = f"--- game {number}, seat {seat}, {labels[report.game['seats'][seat]]}"
        if log.strip():
            click.echo(f"{title}\n{log.strip()}")
        if values := report.values[seat]:
            click.echo(f"{title}: values\n{decisions_as_text(values)}")
