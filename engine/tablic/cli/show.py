"""`tablic show`"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from tablic.cli.narration import side_names, told_points, told_scores, told_turn
from tablic.cli.shared import printable
from tablic.deck import as_text, card, cards
from tablic.moves import Move
from tablic.records.read import BadRecord, read_record
from tablic.records.replay import Replay
from tablic.records.values_file import read_values_beside
from tablic.referee.values import GameValued, values_as_text
from tablic.viewer.page import standalone_page
from tablic.viewer.script import frames_with_values

_VALUES_SHOWN = 3


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--game", "only", type=click.IntRange(1), help="Show only this game, counting from 1.")
@click.option(
    "--html",
    "page",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the replay viewer to this file instead. With --game, it holds the legs of that game's deal.",
)
@click.option("--review", is_flag=True, help="Add expert's review of each game, which takes a while.")
def show(file: Path, only: int | None, page: Path | None, review: bool) -> None:
    """Tell a record move by move, or write a page that plays it."""
    try:
        replay = Replay(read_record(file))
        record = replay.record
        games = len(record["games"])
        if only and only > games:
            raise click.BadParameter(f"the record holds {games} games", param_hint="--game")
        values = read_values_beside(file)
        if page:
            _write_page(replay, only, file, page, values, review=review)
            return
        title = f"{' against '.join(record['bots'])}, {replay.rules.name} rules, to {record['target']}"
        click.echo(printable(f"{title}, seed {record['seed']}"))
        for index in [only - 1] if only else range(games):
            _show_game(replay, index, values, _mistakes(replay, index) if review else [])
    except BadRecord as error:
        raise click.ClickException(printable(f"{file}: {error}")) from None


def _mistakes(replay: Replay, index: int) -> Sequence[Mapping[str, Any]]:
    from tablic.review import review_game  # it loads NumPy

    return review_game(replay.record, index)["mistakes"]


def _write_page(
    replay: Replay, only: int | None, file: Path, page: Path, values: Sequence[GameValued], *, review: bool
) -> None:
    games = replay.record["games"]
    indexes = [
        index for index, game in enumerate(games) if not only or game["deal"] == games[only - 1]["deal"]
    ]
    try:
        if page.exists() and page.samefile(file):
            raise click.BadParameter("that is the record itself", param_hint="--html")
        mistakes = {index: _mistakes(replay, index) for index in indexes if review}
        html = standalone_page(replay, indexes, printable(file.name), values, mistakes)
        page.write_bytes(html.encode(errors="replace"))
    except OSError as error:
        raise click.ClickException(printable(f"Can't write {page}: {error.strerror}.")) from None
    click.echo(printable(f"Wrote {page}. Open it in a browser."), err=True)


def _remarks(
    replay: Replay, index: int, values: Sequence[GameValued], mistakes: Sequence[Mapping[str, Any]]
) -> dict[tuple[int, int], list[str]]:
    """Words what the bots and expert thought, by round from 0 and move from 1."""
    remarks: dict[tuple[int, int], list[str]] = {}
    for frame in frames_with_values(replay, index, values) if values else ():
        for asked in frame.get("asked", ()):
            if "values" in asked and frame["kind"] != "end":
                text = f"values: {values_as_text(asked['values'][:_VALUES_SHOWN])}"
                remarks.setdefault((frame["round"], frame["move"]), []).append(text)
    for mistake in mistakes:
        if better := mistake["better"]:
            advice = str(Move(card(better["card"]), cards(better["take"])))
        else:
            advice = "to let it stand" if mistake["kind"] == "challenge" else "to challenge it"
        text = f"expert: seat {mistake['seat']} lost {mistake['lost']:.1f}. Better: {advice}"
        remarks.setdefault((mistake["round"], mistake["move"] + 1), []).append(text)
    return remarks


def _show_game(
    replay: Replay, index: int, values: Sequence[GameValued], mistakes: Sequence[Mapping[str, Any]]
) -> None:
    remarks = _remarks(replay, index, values, mistakes)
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
        for remark in remarks.get((step.round_number, count), ()):
            click.echo(f"        {remark}")
        if step.state.over:
            click.echo("\n".join(f"      {line}" for line in told_points(step.state, sides)))
    if fault := game["fault"]:
        click.echo(printable(f"Fault ({fault['kind']}): {seats[fault['seat']]} {fault['message']}"))
    result = "First place is shared" if game["winner"] is None else f"Won by {sides[game['winner']]}"
    click.echo(f"{result}. Scores: {told_scores(game['scores'], sides)}")
