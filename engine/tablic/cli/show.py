"""`tablic show`"""

from pathlib import Path

import click

from tablic.cli.narration import side_names, told_points, told_scores, told_turn
from tablic.cli.shared import printable
from tablic.deck import as_text
from tablic.records.read import BadRecord, read_record
from tablic.records.replay import Replay
from tablic.viewer.page import standalone_page


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--game", "only", type=click.IntRange(1), help="Show only this game, counting from 1.")
@click.option(
    "--html",
    "page",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the replay viewer to this file instead. With --game, it holds the legs of that game's deal.",
)
def show(file: Path, only: int | None, page: Path | None) -> None:
    """Tell a record move by move, or write a page that plays it."""
    try:
        replay = Replay(read_record(file))
        record = replay.record
        games = len(record["games"])
        if only and only > games:
            raise click.BadParameter(f"the record holds {games} games", param_hint="--game")
        if page:
            _write_page(replay, only, file, page)
            return
        title = f"{' against '.join(record['bots'])}, {replay.rules.name} rules, to {record['target']}"
        click.echo(printable(f"{title}, seed {record['seed']}"))
        for index in [only - 1] if only else range(games):
            _show_game(replay, index)
    except BadRecord as error:
        raise click.ClickException(printable(f"{file}: {error}")) from None


def _write_page(replay: Replay, only: int | None, file: Path, page: Path) -> None:
    games = replay.record["games"]
    indexes = [
        index for index, game in enumerate(games) if not only or game["deal"] == games[only - 1]["deal"]
    ]
    try:
        if page.exists() and page.samefile(file):
            raise click.BadParameter("that is the record itself", param_hint="--html")
        page.write_bytes(standalone_page(replay, indexes, printable(file.name)).encode(errors="replace"))
    except OSError as error:
        raise click.ClickException(printable(f"Can't write {page}: {error.strerror}.")) from None
    click.echo(printable(f"Wrote {page}. Open it in a browser."), err=True)


def _show_game(replay: Replay, index: int) -> None:
    game, steps = replay.record["games"][index], replay.steps(index)
    seats = [f"{printable(replay.record['bots'][bot])} [{seat}]" for seat, bot in enumerate(game["seats"])]
    sides, width = side_names(replay.seating, seats), max(map(len, seats)) + 28
    click.secho(f"\nGame {index + 1}, deal {game['deal']}", bold=True)
    for step in steps:
        count = len(step.state.turns)
        if count == 1:
            click.echo(f"Round {step.round_number + 1}")
        line = told_turn(step.turn, seats, swept=step.swept)
        click.echo(f"{count:4}. {line:{width}}  on {as_text(step.table) or 'an empty table'}")
        if step.state.over:
            click.echo("\n".join(f"      {line}" for line in told_points(step.state, sides)))
    if fault := game["fault"]:
        click.echo(printable(f"Fault ({fault['kind']}): {seats[fault['seat']]} {fault['message']}"))
    result = "First place is shared" if game["winner"] is None else f"Won by {sides[game['winner']]}"
    click.echo(f"{result}. Scores: {told_scores(game['scores'], sides)}")
