"""A match's games as plain data."""

from collections.abc import Mapping, Sequence
from typing import Any

from tablic.game import Game, places_after_fault, winner
from tablic.rules import Rules
from tablic.seating import Seating
from tablic.shuffle import shuffled_deck

FORMAT = 1


def record_head(
    rules: Rules, seating: Seating, target: int, seed: str, bots: Sequence[str]
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "rules": rules.to_json(),
        "players": seating.players,
        "teams": seating.teams,
        "target": target,
        "seed": seed,
        "bots": list(bots),
    }


def game_json(
    game: Game, seats: Sequence[int], places: Sequence[int], fault: Mapping[str, object] | None
) -> dict[str, Any]:
    rounds = [
        {
            "leader": state.leader,
            "deck": list(shuffled_deck(game.seed, game.deal, number)),
            "points": state.points() if state.over else None,
            "moves": [turn.to_json() for turn in state.turns],
        }
        for number, state in enumerate(game.rounds)
    ]
    return {
        "deal": game.deal,
        "seats": list(seats),
        "scores": list(game.scores),
        "places": list(places),
        "winner": winner(places),
        "fault": fault,
        "rounds": rounds,
    }


def single_game_record(game: Game, sides: Sequence[str], fault: Mapping[str, Any] | None) -> dict[str, Any]:
    """Returns the record of a game that is no leg of a match, such as one that people have played."""
    seating = game.seating
    places = places_after_fault(seating, fault["seat"]) if fault else game.places()
    played = game_json(game, [seating.side(seat) for seat in range(seating.players)], places, fault)
    return record_head(game.rules, seating, game.target, game.seed, sides) | {
        "single": True,
        "games": [played],
    }
