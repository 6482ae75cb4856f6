"""`tablic play`"""

import contextlib
import secrets

import click

from tablic.cli import shared
from tablic.cli.narration import side_names, told_points, told_scores, told_turn
from tablic.deck import BadCard, as_text, cards
from tablic.errors import IllegalMove
from tablic.game import Game, winner
from tablic.moves import Move, best_move, best_take
from tablic.referee import Fault, Terms
from tablic.referee.player import Player
from tablic.rules import Rules
from tablic.seating import Seating

_YOU = 0
_HELP = """Type the card to play, then the table cards that it takes:
  8h 5c 3s   the 8 of hearts takes the 5 of clubs and the 3 of spades
  8h *       it takes the most that it can
  8h         it is laid down
  hint       suggests a move;  quit  ends the game"""


@click.command()
@click.argument("bots", nargs=-1, metavar="[BOT [BOT [BOT]]]")
@shared.rules_option
@shared.target_option
@shared.seed_option
@click.option("--teams", is_flag=True, help="Play in pairs. The second of three bots is your partner.")
@shared.sandbox_option
def play(
    bots: tuple[str, ...], rules: Rules, target: int, seed: str | None, teams: bool, sandbox: bool
) -> None:
    """Play against bots in the terminal; by default against careful."""
    bots = bots or ("careful",)
    if teams and len(bots) == 1:
        bots *= 3
    if len(bots) > 3 or (teams and len(bots) != 3):
        raise click.UsageError(
            "Name one or three bots with --teams." if teams else "Name at most three bots."
        )
    terms = Terms(rules, Seating(1 + len(bots), teams), target)
    game = Game(rules, secrets.token_hex(8) if seed is None else seed, terms.seating, target)
    with shared.machine_failures(), contextlib.ExitStack() as processes:
        names, players = ["you"], {}
        for seat, argument in enumerate(bots, 1):
            bot = shared.built_bot(argument, sandboxed=sandbox)
            names.append(bot.name if len(bots) == 1 else f"{bot.name} [{seat}]")
            players[seat] = processes.enter_context(Player(bot.program, game, seat, terms, sandboxed=sandbox))
        click.echo(f"{rules.name} rules, to {target}.\n{_HELP}")
        try:
            _play_game(game, players, names)
        except Fault as fault:
            click.echo(f"The game ends with a fault ({fault.kind}): {names[fault.seat]} {fault.message}")


def _play_game(game: Game, players: dict[int, Player], names: list[str]) -> None:
    sides = side_names(game.seating, names)
    for player in players.values():
        player.start()
    while not game.over:
        state = game.round
        turns, sweeps = len(state.turns), sum(state.sweeps)
        if state.seat != _YOU:
            players[state.seat].decide()
        elif state.pending:
            click.echo(
                f"\nTable: {as_text(state.table)}\n{names[state.mover]}: {state.pending}, which is short."
            )
            game.answer(click.confirm("Challenge it?"))
        else:
            _ask_for_move(game)
        if len(state.turns) > turns:
            click.echo(told_turn(state.turns[-1], names, swept=sum(state.sweeps) > sweeps))
        if state.over:
            click.echo("\n".join(["\nThe round is over.", *told_points(state, sides)]))
            click.secho(f"Scores: {told_scores(game.scores, sides)}", bold=True)
    first = winner(game.places())
    click.secho("The game is a draw." if first is None else f"The game is won by {sides[first]}.", bold=True)
    for player in players.values():
        with contextlib.suppress(Fault):
            player.end(game.places())


def _ask_for_move(game: Game) -> None:
    view = game.view(_YOU)
    if view.replay:
        click.echo(f"Challenged! Play {view.replay} again, and leave nothing that it could take.")
    click.echo(
        f"\nTable: {as_text(view.table) or '(empty)'}\n"
        f"Hand:  {as_text(view.hand)}    ({view.stock} in the stock)"
    )
    while True:
        typed = click.prompt("Your move").strip().lower()
        if typed in ("q", "quit", "exit"):
            raise click.exceptions.Exit
        if typed == "hint":
            click.echo(
                f"Perhaps {best_move(view.rules, [view.replay] if view.replay else view.hand, view.table)}."
            )
        elif typed in ("?", "help") or not typed.strip("*, "):
            click.echo(_HELP)
        else:
            try:
                card, *take = cards(typed.removesuffix("*"))
                game.play(
                    Move(
                        card, best_take(view.rules, card, view.table) if typed.endswith("*") else tuple(take)
                    )
                )
            except (BadCard, IllegalMove) as error:
                click.echo(f"{error}.")
            else:
                return
