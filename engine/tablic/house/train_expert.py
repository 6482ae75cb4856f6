"""Trains `expert`'s networks by self-play. Stop it at will: it resumes from its checkpoints."""

import time
from pathlib import Path

import click
import numpy as np

from tablic.house.expert.judgement import weights_file
from tablic.house.expert.table_rows import TableRows
from tablic.house.expert.tables import Tables
from tablic.house.training.learner import Learner
from tablic.house.training.self_play import self_play
from tablic.rules import BASIC, CLASSIC
from tablic.seating import Seating

NETWORKS = {
    "basic": (BASIC, Seating(2)),
    "classic": (CLASSIC, Seating(2)),
    "basic-pairs": (BASIC, Seating(4, teams=True)),
    "classic-pairs": (CLASSIC, Seating(4, teams=True)),
}
SHIPPED_ROUNDS = {"basic": 1_536_000, "classic": 1_843_200, "basic-pairs": 307_200, "classic-pairs": 307_200}
"""How many rounds each shipped file was trained for."""
_ROUNDS_AT_ONCE = 512
_LESSONS_PER_CHECKPOINT = 20
_RATE = 5e-3
_MAX_TABLES = 1_000_000


def train(name: str, rounds: int, seed: int, checkpoint: Path) -> bytes:
    """Trains until so many rounds have been played in all, and returns the weights."""
    rules, seating = NETWORKS[name]
    rows = TableRows(Tables(rules))
    learner = Learner(rows.sorts, seating.players, seed)
    if checkpoint.exists():
        learner.resume(checkpoint)
    while learner.rounds < rounds:
        random = np.random.default_rng([seed, learner.rounds])
        rows = rows if len(rows) < _MAX_TABLES else TableRows(Tables(rules))
        rows.tables.forget_beyond(_MAX_TABLES / 10)
        lesson = self_play(rows, learner.judgement, _ROUNDS_AT_ONCE, random)
        learner.learn(lesson, _RATE * (1 - learner.rounds / rounds), random)
        learner.rounds += _ROUNDS_AT_ONCE
        if learner.rounds >= rounds or learner.rounds % (_LESSONS_PER_CHECKPOINT * _ROUNDS_AT_ONCE) == 0:
            learner.save(checkpoint)
            figures = ", ".join(f"{what} {value:.4f}" for what, value in learner.take_figures().items())
            click.echo(f"{name}: {learner.rounds:,} rounds, {time.process_time():.0f} s: {figures}")
    return learner.judgement.to_bytes()


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(NETWORKS)))
@click.option("--rounds", type=click.IntRange(1), help="In all, for each.  [default: as the shipped files]")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option(
    "--checkpoints",
    type=click.Path(file_okay=False, path_type=Path),
    default="checkpoints",
    show_default=True,
)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="[default: expert's own folder]"
)
def main(names: tuple[str, ...], rounds: int | None, seed: int, checkpoints: Path, out: Path | None) -> None:
    for folder in filter(None, (checkpoints, out)):
        folder.mkdir(parents=True, exist_ok=True)
    for name in names or NETWORKS:
        shipped = weights_file(*NETWORKS[name])
        assert shipped
        weights = train(name, rounds or SHIPPED_ROUNDS[name], seed, checkpoints / f"{name}.npz")
        (out / shipped.name if out else shipped).write_bytes(weights)


if __name__ == "__main__":
    main()
