"""`tablic test`"""

import contextlib
import dataclasses
import json
import secrets
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import click

from tablic.cli import shared
from tablic.cli.league import league_options, league_terms
from tablic.cli.parameters import values_option
from tablic.cli.progress import progress
from tablic.cli.summary import counted_deals, one_sided, signed
from tablic.referee import Terms, explain_fault
from tablic.referee.parallel import play_in_parallel
from tablic.rules import Rules
from tablic.testing.comparison import NEW, OLD, ComparisonMatch, Margins, Score
from tablic.testing.sprt import DEFAULT_MAX_GAMES, BadTest, Evidence, Sprt, Verdict

_EXIT_STATUS = {Verdict.PASSED: 0, Verdict.FAILED: 1, Verdict.UNDECIDED: 3}
_ERROR, _INTERRUPTED = 2, 130


@click.command()
@click.argument("new")
@click.argument("old")
@click.option("--elo0", type=float, default=Sprt.elo0, show_default=True, help="A gain that should fail.")
@click.option("--elo1", type=float, default=Sprt.elo1, show_default=True, help="A gain that should pass.")
@click.option("--alpha", default=Sprt.alpha, show_default=True, help="The chance that elo0 passes.")
@click.option("--beta", default=Sprt.beta, show_default=True, help="The chance that elo1 fails.")
@click.option(
    "--max-games",
    type=click.IntRange(2),
    default=DEFAULT_MAX_GAMES,
    show_default=True,
    help="Give up after these.",
)
@click.option(
    "--by",
    type=click.Choice(["wins", "points"]),
    default="wins",
    show_default=True,
    help="What a deal is judged by. Points decide in fewer games.",
)
@values_option
@league_options
@shared.rules_option
@shared.target_option
@click.option("--players", type=click.IntRange(2, 4), help="OLD takes all other seats.  [default: 2]")
@click.option("--teams", is_flag=True, help="The two bots play as pairs, each in two seats.")
@shared.seed_option
@shared.move_ms_option
@shared.bank_ms_option
@shared.jobs_option
@shared.sandbox_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def test(
    *,
    new: str,
    old: str,
    elo0: float,
    elo1: float,
    alpha: float,
    beta: float,
    max_games: int,
    by: str,
    parameters: dict[str, float],
    league: str | None,
    site: str | None,
    rules: Rules,
    target: int,
    players: int | None,
    teams: bool,
    seed: str | None,
    move_ms: int,
    bank_ms: int,
    jobs: int | None,
    sandbox: bool,
    as_json: bool,
) -> None:
    """Find out whether NEW is stronger than OLD.

    Plays duplicate deals until a sequential probability ratio test decides. The exit status is 0 if NEW
    passed, 1 if it failed, 2 after an error, and 3 if the games ran out first.
    """
    try:
        sprt = Sprt(elo0, elo1, alpha, beta)
    except BadTest as error:
        raise click.UsageError(f"--{error}.") from None
    with _errors_differ_from_failing():
        terms = Terms(rules, shared.seating(players, teams), target, move_ms, bank_ms)
        terms = league_terms(terms, league, site)
    seating = terms.seating
    if max_games < seating.sides:
        raise click.UsageError(f"--max-games must allow one deal, which is {seating.sides} games.")
    score, margins = Score(), Margins(terms)

    def weigh() -> Evidence:
        return margins.weigh(sprt) if by == "points" else sprt.weigh(score.deal_shares)

    seed = secrets.token_hex(8) if seed is None else seed
    interrupted = False
    with _errors_differ_from_failing(), shared.machine_failures():
        bots = [shared.built_bot(argument, sandboxed=sandbox) for argument in (new, old)]
        plan = ComparisonMatch.of(
            bots[NEW], bots[OLD], terms, seed, max_games // seating.sides, sandboxed=sandbox
        )
        try:
            _play(
                dataclasses.replace(plan, parameters=[parameters]),
                weigh,
                score,
                margins,
                jobs or shared.cores(),
            )
        except KeyboardInterrupt:
            interrupted = True
    evidence = weigh()
    if as_json:
        found = score.summary(sprt) | evidence._asdict() | {"margin": margins.mean if score.deals else None}
        asked = dataclasses.asdict(sprt) | {"seed": seed, "by": by}
        click.echo(json.dumps({"verdict": evidence.verdict, **found, **asked}))
    elif score.deals:
        labels = [shared.printable(argument) for argument in (new, old)]
        click.echo("\n".join(_summary(plan, score, evidence, labels)))
        if by == "points":
            click.echo(f"Judged by points: {labels[NEW]} led by {margins.mean:+.2f} a game.")
        click.secho(_conclusion(sprt, score, evidence.verdict, labels, interrupted=interrupted), bold=True)
    sys.exit(_INTERRUPTED if interrupted else _EXIT_STATUS[evidence.verdict])


@contextlib.contextmanager
def _errors_differ_from_failing() -> Iterator[None]:
    try:
        yield
    except click.ClickException as error:
        error.show()
        sys.exit(_ERROR)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _play(
    plan: ComparisonMatch, weigh: Callable[[], Evidence], score: Score, margins: Margins, jobs: int
) -> None:
    """Plays deals until the test decides.

    Deals count in the order dealt: taking them as they end would favour whatever ends quickly.
    """
    legs: list[Mapping[str, Any]] = []
    explained = set()
    with progress() as show, contextlib.closing(play_in_parallel(plan, jobs)) as reports:  # type: ignore[type-var]
        for report in reports:
            legs.append(report.game)
            if report.fault and (bot := min(OLD, report.game["seats"][report.fault.seat])) not in explained:
                explained.add(bot)
                which, number = ("NEW", "OLD")[bot], score.games + len(legs)
                print(
                    f"First fault of {which}, in game {number}:\n{explain_fault(report)}\n", file=sys.stderr
                )
            if len(legs) == plan.terms.seating.sides:
                score.add_deal(legs)
                margins.add_deal(legs)
                legs.clear()
                evidence = weigh()
                if evidence.verdict != Verdict.UNDECIDED:
                    return
                llr = "{:+.2f} ({:+.2f} to {:+.2f})".format(*evidence)
                show(f"{score.games:,} games, {score.share:.1%}, Elo {_elo(score)}, LLR {llr}")


def _summary(plan: ComparisonMatch, score: Score, evidence: Evidence, labels: list[str]) -> Iterator[str]:
    terms, shares = plan.terms, score.deal_shares
    yield (
        f"{score.games:,} games on {counted_deals(score.deals)}, {terms.rules.name} rules, "
        f"to {terms.target}, seed {shared.printable(plan.seed)}"
    )
    won, lost = (sum(n for share, n in shares.items() if sign * (share - 0.5) > 0) for sign in (1, -1))
    yield f"{labels[NEW]} scored {score.share:.1%}. Deals: {won} won, {shares[0.5]} level, {lost} lost."
    if any(score.faults):
        yield f"Faults: {labels[NEW]} {score.faults[NEW]}, {labels[OLD]} {score.faults[OLD]}."
    yield f"Elo difference {_elo(score)}, LLR {_llr(evidence)}"
    if shares[0.5] == score.deals:
        yield "Every deal was level: the two may be playing the very same moves."
    elif (needed := score.games_without_duplicates()) and needed > score.games:
        yield f"Duplicate deals saved about {needed - score.games:,} games, of {needed:,} on fresh cards."


def _conclusion(sprt: Sprt, score: Score, verdict: Verdict, labels: list[str], *, interrupted: bool) -> str:
    new, old = labels
    if verdict == Verdict.PASSED:
        claim = f"is stronger than {old}" if sprt.elo0 == 0 else f"gains more than {sprt.elo0:g} Elo on {old}"
        return f"Passed: {new} {claim}."
    if verdict == Verdict.FAILED:
        if sprt.elo1 <= 0 or score.is_weaker:
            return f"Failed: {new} is weaker than {old}."
        return f"Failed: {new} gains less than {sprt.elo1:g} Elo on {old}, if anything."
    if interrupted:
        return "Undecided: the test was interrupted."
    return "Undecided: raise --max-games, or set --elo0 and --elo1 further apart."


def _elo(score: Score) -> str:
    elo, low, high = map(signed, score.elo())
    return one_sided(score.elo()) or f"{elo} ({low} to {high})"


def _llr(evidence: Evidence) -> str:
    return f"{evidence.llr:+.2f} (fails at {evidence.lower:+.2f}, passes at {evidence.upper:+.2f})"
