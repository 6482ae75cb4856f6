"""`tablic review`"""

import json
import math
from pathlib import Path

import click

from tablic.cli.mistakes import show_mistake
from tablic.cli.review_folder import review_folder
from tablic.cli.shared import printable
from tablic.records.read import BadRecord, Record, read_record
from tablic.records.replay import Replay
from tablic.review import MIN_POINTS_LOST, GameReview, review_game

_MAX_GAMES = 12
"""The longest match of default length."""


@click.command()
@click.argument("file", metavar="RECORD|FOLDER", type=click.Path(path_type=Path))
@click.option("--game", "only", type=click.IntRange(1), help="Review only this game, counting from 1.")
@click.option("--bot", metavar="NAME", help="Review only this bot's decisions.")
@click.option(
    "--top",
    type=click.IntRange(1, 100),
    default=5,
    show_default=True,
    help="Mistakes for a game, or a folder.",
)
@click.option(
    "--worst",
    type=click.IntRange(0),
    default=_MAX_GAMES,
    show_default=True,
    help="How many of a folder's games to search for mistakes, the worst lost first.",
)
@click.option(
    "--effort",
    type=click.FloatRange(0.01, 100),
    default=1.0,
    show_default=True,
    help="Scales the search; at 1 a game takes a few seconds.",
)
@click.option(
    "--json", "as_json", is_flag=True, help="Print a line of JSON for each game, or one for a folder."
)
def review(
    file: Path, only: int | None, bot: str | None, top: int, worst: int, effort: float, as_json: bool
) -> None:
    """List the moves of a record where expert thinks that most points were lost.

    For a folder of records, sum up where one bot loses: by opponent, by source and by stage of the round.
    """
    if math.isnan(effort):
        raise click.BadParameter("it must be a number", param_hint="--effort")
    if file.is_dir():
        if only:
            raise click.UsageError("--game goes with one record. For a folder, use --worst.")
        review_folder(file, bot, worst, top, effort, as_json)
        return
    try:
        record = read_record(file)
        games = len(record["games"])
        _check_choice(record, only, bot)
        for index in [only - 1] if only else range(min(games, _MAX_GAMES)):
            names = _seat_names(record, index)
            seats = frozenset(seat for seat, name in enumerate(names) if bot in (None, name))
            found = review_game(record, index, most=top, seats=seats, effort=effort)
            if as_json:
                click.echo(json.dumps(found))
            else:
                _show(record, found, names)
    except BadRecord as error:
        raise click.ClickException(printable(f"{file}: {error}")) from None
    if not only and games > _MAX_GAMES:
        click.echo(
            f"These were the first {_MAX_GAMES} of {games:,} games. Name another with --game.", err=True
        )


def _check_choice(record: Record, only: int | None, bot: str | None) -> None:
    if not record["games"]:
        raise BadRecord("the record holds no game")
    if only and only > len(record["games"]):
        raise click.BadParameter(f"the record holds {len(record['games'])} games", param_hint="--game")
    if bot is not None and bot not in record["bots"]:
        raise click.BadParameter(printable(f"the bots are {', '.join(record['bots'])}"), param_hint="--bot")


def _seat_names(record: Record, index: int) -> list[str]:
    Replay(record).steps(index)  # checks the seats
    return [record["bots"][bot] for bot in record["games"][index]["seats"]]


def _show(record: Record, found: GameReview, names: list[str]) -> None:
    number = found["game"] + 1
    click.secho(printable(f"Game {number}: {', '.join(names)}; {found['decisions']} decisions"), bold=True)
    if not found["complete"]:
        click.echo("  The game is so long that only its beginning was reviewed.")
    if not found["mistakes"]:
        click.echo(f"  None lost {MIN_POINTS_LOST} points or more.")
    for mistake in found["mistakes"]:
        show_mistake(mistake, f"{printable(names[mistake['seat']])} [{mistake['seat']}]")
    click.echo()
