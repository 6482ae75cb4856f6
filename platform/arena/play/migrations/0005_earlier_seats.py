from typing import Any

from django.db import migrations

from tablic.deck import cards
from tablic.game import Game
from tablic.moves import Move
from tablic.rules import rules_from_json
from tablic.seating import Seating


def fill_seats(apps: Any, schema_editor: Any) -> None:
    """Nobody noted whether hints were used in these games, so they count as aided."""
    Seat = apps.get_model("play", "Seat")
    for game in apps.get_model("play", "HumanGame").objects.iterator():
        bots = [each for each in (game.first_bot_id, game.second_bot_id, game.third_bot_id) if each]
        secret = "" if game.user_id else game.visitor_secret
        Seat.objects.create(
            game=game, number=game.seat, user_id=game.user_id, visitor_secret=secret, was_aided=True
        )
        for step, version in enumerate(bots, 1):
            Seat.objects.create(game=game, number=(game.seat + step) % (len(bots) + 1), version_id=version)
        if game.awaits != "nobody":
            game.turn = _seat_on_turn(game, len(bots) + 1)
            game.save(update_fields=["turn"])


def _seat_on_turn(stored: Any, players: int) -> int:

    game = Game(
        rules_from_json(stored.rules_json), stored.seed, Seating(players, stored.teams), stored.target
    )
    for line in stored.decisions.splitlines():
        if line in ("challenge", "allow"):
            game.answer(line == "challenge")
        else:
            game.play(Move(cards(line)[0], cards(line)[1:]))
    return game.round.seat


class Migration(migrations.Migration):
    dependencies = [("play", "0004_seats")]

    operations = [migrations.RunPython(fill_seats)]
