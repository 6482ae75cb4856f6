"""`tablic tournament`"""

import contextlib
import secrets
import sys
from itertools import islice
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from tablic.cli import shared
from tablic.cli.parameters import split_parameters
from tablic.cli.tables import print_table
from tablic.ratings.house import ANCHOR
from tablic.records.file import RecordFile
from tablic.referee import Terms, explain_fault
from tablic.referee.parallel import play_in_parallel
from tablic.round_robin import Crosstable, RoundRobin
from tablic.rules import Rules
from tablic.tournament.plan import MAX_ENTRANTS


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@shared.rules_option
@shared.target_option
@click.option("--deals", type=click.IntRange(1), help="In each match.  [default: 4; 2 for three; 1 for four]")
@click.option("--players", type=click.IntRange(2, 4), help="In each match.  [default: 2]")
@click.option("--teams", is_flag=True, help="Each bot plays as a pair, in two seats.")
@shared.seed_option
@shared.move_ms_option
@shared.bank_ms_option
@shared.jobs_option
@shared.sandbox_option
@click.option(
    "--records", type=click.Path(file_okay=False, path_type=Path), help="Write each match's record here."
)
def tournament(
    *,
    bots: tuple[str, ...],
    rules: Rules,
    target: int,
    deals: int | None,
    players: int | None,
    teams: bool,
    seed: str | None,
    move_ms: int,
    bank_ms: int,
    jobs: int | None,
    sandbox: bool,
    records: Path | None,
) -> None:
    """Play a round robin, and print a crosstable with ratings.

    BOT@NAME=VALUE,NAME=VALUE gives a bot parameters, so one bot can enter several times.
    """
    seating = shared.seating(players, teams)
    if not seating.sides <= len(bots) <= MAX_ENTRANTS:
        raise click.UsageError(f"Name from {seating.sides} to {MAX_ENTRANTS} bots, not {len(bots)}.")
    sources, parameters = zip(*map(split_parameters, bots), strict=True)
    with shared.machine_failures():
        built = {source: shared.built_bot(source, sandboxed=sandbox) for source in dict.fromkeys(sources)}
        names = [
            built[source].name + shared.printable(argument.removeprefix(source))
            for source, argument in zip(sources, bots, strict=True)
        ]
        # A class's bots may all be called bot.py, each in its author's folder.
        labels = [
            name if names.count(name) == 1 else shared.printable(argument)
            for name, argument in zip(names, bots, strict=True)
        ]
        event = RoundRobin(
            [built[source]._replace(name=label) for source, label in zip(sources, labels, strict=True)],
            Terms(rules, seating, target, move_ms, bank_ms),
            secrets.token_hex(8) if seed is None else seed,
            deals or seating.default_deals,
            sandbox,
            parameters,
        )
        try:
            crosstable = _play(event, jobs or shared.cores(), records)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"Can't write {records or 'the results'}: {error.strerror}.") from None
    _print(event, crosstable, bots.index(ANCHOR) + 1 if ANCHOR in bots else None)


def _play(event: RoundRobin, jobs: int, records: Path | None) -> Crosstable:
    crosstable = Crosstable(event)
    first_faults: dict[int, str] = {}
    if records:
        records.mkdir(parents=True, exist_ok=True)
    reports, console = play_in_parallel(event, jobs), Console(stderr=True)
    hidden = not sys.stderr.isatty()
    for fixture in track(event.fixtures, "Playing", console=console, transient=True, disable=hidden):
        match, games = event.match(fixture), []
        name = f"round-{fixture.round}-table-{fixture.number}.json"
        with RecordFile(records / name, match.record([])) if records else contextlib.nullcontext() as file:
            for report in islice(reports, match.games):
                games.append(report.game)
                if file:
                    file.add(report.game, report.game_values(len(games) - 1))
                if report.fault:
                    bot = report.game["seats"][report.fault.seat]
                    told = f"First fault of {match.bots[bot].name}:\n{explain_fault(report)}\n"
                    first_faults.setdefault(fixture.entrants[bot], told)
        crosstable.add(fixture, games)
    for explanation in first_faults.values():
        click.echo(explanation)
    return crosstable


def _print(event: RoundRobin, crosstable: Crosstable, anchor: int | None) -> None:
    terms, ranked, ratings = event.terms, crosstable.standings(), crosstable.ratings(anchor)
    matches = "1 match" if len(event.fixtures) == 1 else f"{len(event.fixtures):,} matches"
    click.echo(
        f"{event.games:,} games in {matches}, {terms.rules.name} rules, to {terms.target}, "
        f"seed {shared.printable(event.seed)}"
    )
    rows = []
    for number, row in enumerate(ranked, 1):
        own, rating = row.entrant, ratings[row.entrant]
        pairs = [(own, other.entrant) for other in ranked]
        cells = [
            f"{crosstable.wins[pair]:g}-{crosstable.wins[pair[::-1]]:g}" if crosstable.games[pair] else "."
            for pair in pairs
        ]
        elo = f"{rating.elo:.0f}", f"{rating.low:.0f} to {rating.high:.0f}"
        rows.append(
            (number, event.bots[own - 1].name, *cells, f"{row.points:g}", *elo, crosstable.faults[own])
        )
    numbers = map(str, range(1, len(ranked) + 1))
    print_table(("#", "bot", *numbers, "points", "rating", "95% interval", "faults"), rows, text={"bot"})
    click.echo(
        "A cell gives games won and lost. Winning a match against a bot is 1 point, and drawing it 0.5.\n"
        f"{ANCHOR if anchor else 'The mean'} is rated 1500."
    )
