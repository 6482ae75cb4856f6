"""What `tablic match` prints at the end."""

import math

import click
from rich.console import Console
from rich.table import Column, Table

from tablic.cli.shared import printable
from tablic.referee import Match
from tablic.testing.tally import EloDifference, Tally


def print_summary(match: Match, tally: Tally, labels: list[str]) -> None:
    terms = match.terms
    click.echo(
        f"{tally.games} games on {counted_deals(match.deals)}, {terms.rules.name} rules, "
        f"to {terms.target}, seed {printable(match.seed)}"
    )
    numbers = (Column(title, justify="right") for title in ("wins", "points a round"))
    table = Table(Column("bot", overflow="fold"), *numbers, "faults", box=None, pad_edge=False)
    for bot, label in enumerate(labels):
        faults = ", ".join(f"{count} {kind}" for kind, count in tally.faults[bot].most_common())
        points = f"{tally.points[bot] / tally.rounds:.2f}" if tally.rounds else "-"
        table.add_row(label, str(tally.wins[bot]), points, faults or "0")
    Console(markup=False, emoji=False, highlight=False).print(table)
    if tally.draws:
        click.echo(f"First place was shared in {tally.draws} of the games.")
    for bot, label in enumerate(labels if len(labels) > 2 else labels[:1]):
        against = labels[1] if len(labels) == 2 else "the others"
        click.echo(f"Elo difference, {label} against {against}: {_described(tally.elo_difference(bot))}")


def counted_deals(count: int) -> str:
    return "1 deal" if count == 1 else f"{count:,} deals"


def signed(elo: float) -> str:
    return f"{elo:+.0f}" if math.isinf(elo) else f"{round(elo):+}"


def one_sided(difference: EloDifference) -> str | None:
    """Describes a difference that has only one bound, because one side won every game."""
    if not math.isinf(difference.elo):
        return None
    if difference.elo < 0:
        return f"at most {signed(difference.high)} (95% bound; it lost every game)"
    return f"at least {signed(difference.low)} (95% bound; it won every game)"


def _described(difference: EloDifference) -> str:
    elo, low, high = map(signed, difference)
    advice = "; more --deals would tell them apart better" if difference.low < 0 < difference.high else ""
    if bound := one_sided(difference):
        return bound + advice
    return f"{elo} (95% interval {low} to {high}{advice})"
