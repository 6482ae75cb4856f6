"""`tablic tune`"""

import contextlib
import hashlib
import json
import secrets
import sys
import time
from collections.abc import Mapping
from pathlib import Path

import click
import platformdirs

from tablic.cli import shared
from tablic.cli.league import league_options, league_terms
from tablic.cli.parameters import read_ranges
from tablic.cli.progress import progress
from tablic.referee import Report, Terms, explain_fault
from tablic.referee.parallel import QUEUED_PER_JOB
from tablic.rules import Rules
from tablic.testing.spsa import Range
from tablic.testing.tuning import Duel, Tuning

_INTERRUPTED = 130
_MIN_GAMES = 20
_MIN_LAG = 8
_HOPELESS_FAULTS = 20
_SECONDS_BETWEEN_SAVES = 2


@click.command()
@click.argument("bot")
@click.option(
    "--param",
    "ranges",
    multiple=True,
    required=True,
    callback=read_ranges,
    metavar="NAME=LOW:HIGH[:STEP]",
    help="A parameter and its range. May be repeated.",
)
@click.option("--against", metavar="BOT", help="[default: the bot itself, with other values]")
@click.option(
    "--games",
    type=click.IntRange(_MIN_GAMES, 10_000_000),
    default=1500,
    show_default=True,
    help="In all. A fifth of them confirm the answer.",
)
@shared.rules_option
@shared.target_option
@click.option("--players", type=click.IntRange(2, 4), help="[default: 2]")
@click.option("--teams", is_flag=True, help="Play as pairs, each bot in two seats.")
@league_options
@shared.seed_option
@shared.move_ms_option
@shared.bank_ms_option
@shared.jobs_option
@shared.sandbox_option
@click.option("--fresh", is_flag=True, help="Start again, even if the same run was interrupted.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def tune(
    *,
    bot: str,
    ranges: dict[str, Range],
    against: str | None,
    games: int,
    rules: Rules,
    target: int,
    players: int | None,
    teams: bool,
    league: str | None,
    site: str | None,
    seed: str | None,
    move_ms: int,
    bank_ms: int,
    jobs: int | None,
    sandbox: bool,
    fresh: bool,
    as_json: bool,
) -> None:
    """Search for the best values of a bot's parameters.

    It starts from the values in bot.toml, or else from the middle of each range. If it is interrupted, the
    same command goes on from there.
    """
    terms = league_terms(Terms(rules, shared.seating(players, teams), target, move_ms, bank_ms), league, site)
    jobs = jobs or shared.cores()
    with shared.machine_failures():
        opponent = shared.built_bot(against, sandboxed=sandbox) if against else None
        duel = Duel(shared.built_bot(bot, sandboxed=sandbox), opponent, terms, sandbox)
        path = _state_path(duel, ranges, games, seed)
        tuning = None if fresh else _resumed(path, duel, ranges, games)
        if tuning is None:
            lag = max(_MIN_LAG, jobs * QUEUED_PER_JOB // 2)
            tuning = Tuning(duel, ranges, games, secrets.token_hex(8) if seed is None else seed, lag)
        with contextlib.suppress(KeyboardInterrupt):
            faults = _play(tuning, min(jobs, 2 * tuning.lag // QUEUED_PER_JOB), path)
    if len(tuning.leads) < tuning.deals:
        _save(tuning, path)
        click.echo(f"Stopped at {_state(tuning)}. The same command goes on from here.", err=True)
        sys.exit(_INTERRUPTED)
    with contextlib.suppress(OSError):
        path.unlink()
    click.echo(json.dumps(_as_json(tuning, faults)) if as_json else _summary(tuning, ranges, faults))


def _play(tuning: Tuning, jobs: int, path: Path) -> int:
    """Plays what is left, and returns how many games ended in a fault."""
    played = faults = 0
    due = 0.0
    with progress() as show, contextlib.closing(tuning.play(jobs)) as deals:
        for reports in deals:
            for report in reports:
                played += 1
                if report.fault:
                    faults += 1
                    _note_fault(tuning, report, faults, played, path)
            if time.monotonic() >= due:
                due = time.monotonic() + _SECONDS_BETWEEN_SAVES
                _save(tuning, path)
                show(_state(tuning))
    return faults


def _note_fault(tuning: Tuning, report: Report, faults: int, played: int, path: Path) -> None:
    assert report.fault
    if faults == 1:
        is_own = tuning.duel.opponent is None or report.game["seats"][report.fault.seat] == 0
        print(f"First fault of {'the bot' if is_own else 'its opponent'}:", file=sys.stderr)
        print(f"{explain_fault(report)}\n", file=sys.stderr)
    if faults == played == _HOPELESS_FAULTS:
        with contextlib.suppress(OSError):
            path.unlink()
        raise click.ClickException(f"The first {faults} games all ended in a fault. Mend that first.")


def _state_path(duel: Duel, ranges: Mapping[str, Range], games: int, seed: str | None) -> Path:
    """Names a run by all that decides its games, so that a changed bot never goes on from an old run."""
    programs = [bot.program.digest() for bot in (duel.bot, duel.opponent) if bot]
    run = ascii((programs, duel.terms, duel.terms.rules.to_json(), ranges, games, seed))
    name = hashlib.sha256(run.encode()).hexdigest()[:20]
    return platformdirs.user_state_path("tablic", appauthor=False) / f"tune-{name}.json"


def _resumed(path: Path, duel: Duel, ranges: Mapping[str, Range], games: int) -> Tuning | None:
    try:
        saved = json.loads(path.read_bytes())
        tuning = Tuning(duel, ranges, games, saved["seed"], saved["lag"])
        for lead in saved["leads"]:
            tuning.add(lead)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    click.echo(f"Going on from {_state(tuning)}. To start again, add --fresh.", err=True)
    return tuning


def _save(tuning: Tuning, path: Path) -> None:
    draft = path.with_suffix(".draft")
    with contextlib.suppress(OSError):  # a run that can't be resumed is still worth finishing
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps({"seed": tuning.seed, "lag": tuning.lag, "leads": tuning.leads}))
        draft.replace(path)


def _state(tuning: Tuning) -> str:
    done, planned = (deals * tuning.duel.games for deals in (len(tuning.leads), tuning.deals))
    values = " ".join(f"{name}={value:g}" for name, value in tuning.search.best().items())
    doing = "confirming" if len(tuning.leads) >= tuning.steps else "so far"
    return f"{done:,} of {planned:,} games, {doing} {values}"


def _as_json(tuning: Tuning, faults: int) -> dict[str, object]:
    gain = tuning.gain()
    assert gain
    confirmation = {name: round(value, 3) for name, value in gain._asdict().items()}
    return {
        "parameters": tuning.search.best(),
        "start": tuning.start,
        "games": tuning.deals * tuning.duel.games,
        "confirmed": gain.low > 0,
        "confirmation": {"games": (tuning.deals - tuning.steps) * tuning.duel.games, **confirmation},
        "faults": faults,
        "seed": tuning.seed,
    }


def _summary(tuning: Tuning, ranges: Mapping[str, Range], faults: int) -> str:
    gain, best, games = tuning.gain(), tuning.search.best(), tuning.duel.games
    assert gain
    lines = [f"{tuning.steps * games:,} games, seed {shared.printable(tuning.seed)}. For bot.toml:", ""]
    lines.append("[parameters]")
    for name, value in best.items():
        key = name if name.isascii() and name.isidentifier() else json.dumps(name, ensure_ascii=False)
        part = ranges[name].part_at(value)
        is_at_end = ranges[name].low < ranges[name].high and not 0.07 < part < 0.93
        note = ", and near an end of its range: try a wider one" if is_at_end else ""
        lines.append(f"{key} = {value}  # from {tuning.start[name]}{note}")
    lines += [
        "",
        f"On {(tuning.deals - tuning.steps) * games:,} games with fresh deals, these values gain "
        f"{gain.points:+.2f} points a game ({gain.low:+.2f} to {gain.high:+.2f}) on the first ones.",
    ]
    if faults:
        lines.append(f"{faults:,} games ended in a fault, and counted as lost.")
    if not any(tuning.leads):
        lines.append("No value changed any result. Does the bot read parameters of these names?")
    elif gain.low > 0:
        lines.append("Confirmed: they are better.")
    elif gain.high < 0:
        lines.append("Not confirmed: they are worse. Keep the first ones, or try a narrower range.")
    else:
        lines.append("Not confirmed: the first values may be as good. More --games would tell.")
    return "\n".join(lines)
