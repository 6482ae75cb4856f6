"""Real duplicate games among unlike bots, for the benchmarks of the ratings.

python -m benchmarks.real_games [FOLDER] plays every field's round robin once, and keeps the records there.
The bots are called in this process, and count work instead of time, so the games are the same on every run.
"""

import gzip
import json
import sys
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from tablic import BASIC, CLASSIC, Game, Move, Rules, Seating, View, best_move, legal_moves
from tablic.house import careful_bot
from tablic.house.expert.budget import Budget
from tablic.house.expert.player import Expert
from tablic.house.expert.tables import Tables
from tablic.records.write import game_json, record_head
from tablic.simulation import leads

FOLDER = Path("real-games")
TARGET = 21
Play = Callable[[View], Move]


def hand_of(view: View) -> list[Any]:
    return [view.replay] if view.replay else list(view.hand)


def greedy(view: View) -> Move:
    return best_move(view.rules, hand_of(view), view.table)


def sloppy(random: Random, play: Play, slips: float) -> Play:
    return lambda view: (
        best_move(view.rules, [random.choice(hand_of(view))], view.table)
        if random.random() < slips
        else play(view)
    )


def hoarder(view: View) -> Move:
    """Takes most cards whatever their points, and lays down its highest card."""
    moves = [best_move(view.rules, [card], view.table) for card in hand_of(view)]
    return max(moves, key=lambda move: (len(move.take), move.card.number))


def searcher(random: Random, deals: int) -> Play:
    def play(view: View) -> Move:
        if len(view.table) > careful_bot.CROWDED or len(view.hand) == 1:
            return greedy(view)
        moves = list(legal_moves(view.rules, hand_of(view), view.table, short=False))[:12]
        return max(zip(leads(view, moves, deals, random), moves, strict=True))[1]

    return play


def expert(random: Random, tables: Tables) -> Play:
    player = Expert(tables.rules, random.getrandbits(32), tables)
    return lambda view: player.play(view, Budget(700))


def lead_and_points_left(view: View) -> tuple[int, int, bool]:
    """Gives the mover's lead, the round's points that nobody has yet, and whether this round is the last."""
    taken = [view.rules.points_of(pile) for pile in view.captured]
    totals = [sum(each) for each in zip(view.scores, taken, view.sweeps, strict=True)]
    left = sum(view.rules.points.values()) - sum(taken) + view.rules.most_cards
    return totals[view.side] - totals[1 - view.side], left, max(totals) + left / 2 >= view.target


def throwing(play: Play, sign: int) -> Play:
    """Stops taking once the game is as good as lost (sign -1) or won (sign 1)."""

    def decide(view: View) -> Move:
        lead, left, is_last = lead_and_points_left(view)
        if is_last and sign * lead > 0.7 * left + 1 and not view.replay:
            return Move(view.hand[0])
        return play(view)

    return decide


def bots(random: Random, tables: Tables) -> dict[str, Callable[[], Play]]:
    return {
        "greedy": lambda: greedy,
        "sloppy": lambda: sloppy(random, greedy, 0.12),
        "hoarder": lambda: hoarder,
        "cautious": lambda: careful_bot.play,
        "hasty": lambda: sloppy(random, careful_bot.play, 0.15),
        "sampler": lambda: searcher(random, 6),
        "searcher": lambda: searcher(random, 40),
        "network": lambda: expert(random, tables),
        "quitter": lambda: throwing(careful_bot.play, -1),
        "easer": lambda: throwing(careful_bot.play, 1),
    }


class Field(NamedTuple):
    rules: Rules
    seating: Seating
    deals: int
    """For each pair of bots."""
    size: int = 8


HOUSE_RULES = CLASSIC.changed(name="custom", sweep=3, most_cards=5, challenges=False)
FIELDS = {
    "basic": Field(BASIC, Seating(), 24, size=10),
    "classic": Field(CLASSIC, Seating(), 24),
    "pairs": Field(CLASSIC, Seating(4, teams=True), 16),
    "house rules": Field(HOUSE_RULES, Seating(), 16),
}


def play_match(field: Field, names: tuple[str, str], seed: str, tables: Tables) -> dict[str, Any]:
    makers, games = bots(Random(seed), tables), []
    for deal in range(field.deals):
        for leg in field.seating.legs():
            game = Game(field.rules, seed, field.seating, TARGET, deal)
            players = [makers[names[index]]() for index in leg]
            while not game.over:
                if game.round.pending:
                    game.answer(False)
                else:
                    game.play(players[game.round.seat](game.view()))
            games.append(game_json(game, leg, game.places(), None))
    return record_head(field.rules, field.seating, TARGET, seed, names) | {"games": games}


def records_of(name: str, folder: Path = FOLDER) -> list[dict[str, Any]]:
    """Gives a field's records, one for each pair of bots. Those that the folder lacks are played."""
    field, records = FIELDS[name], []
    tables = Tables(field.rules)
    folder.mkdir(exist_ok=True)
    for names in combinations(list(bots(Random(), tables))[: field.size], 2):
        seed = f"{name} {names[0]} {names[1]}"
        path = folder / f"{seed}.json.gz"
        if not path.exists():
            path.write_bytes(gzip.compress(json.dumps(play_match(field, names, seed, tables)).encode()))
        records.append(json.loads(gzip.decompress(path.read_bytes())))
    return records


if __name__ == "__main__":
    for each in FIELDS:
        games = sum(len(record["games"]) for record in records_of(each, *map(Path, sys.argv[1:])))
        print(f"{each}: {games:,} games", flush=True)
