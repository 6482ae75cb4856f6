"""A reviewed mistake, in words."""

import click

from tablic.deck import as_text, card, cards
from tablic.moves import Move
from tablic.review import Mistake, PlainMove


def show_mistake(mistake: Mistake, who: str) -> None:
    lost = f"{mistake['lost']:g}" if mistake["exact"] else f"about {mistake['lost']:.1f}"
    click.echo(f"  Round {mistake['round'] + 1}, move {mistake['move'] + 1}: {who} lost {lost}")
    hand, table = as_text(cards(mistake["hand"])), as_text(cards(mistake["table"]))
    click.echo(f"    saw     hand {hand or 'empty'}, table {table or 'empty'}")
    for label, text in zip(("played", "better"), _told(mistake), strict=True):
        click.echo(f"    {label}  {text}")


def _told(mistake: Mistake) -> tuple[str, str]:
    played = _move(mistake["played"])
    if mistake["better"]:
        after = ", after a challenge" if mistake["kind"] == "replay" else ""
        return f"{played}{after}", str(_move(mistake["better"]))
    if mistake["kind"] == "challenge":
        return f"a challenge of: {played}", "to let it stand"
    return f"no challenge of: {played}", "to challenge it"


def _move(move: PlainMove) -> Move:
    return Move(card(move["card"]), cards(move["take"]))
