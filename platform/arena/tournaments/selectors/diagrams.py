"""Lays out the bracket."""

from itertools import groupby
from typing import NamedTuple

from arena.tournaments.models import Entry
from arena.tournaments.selectors.pairings import Pairing, Side, pairings, stage_name
from arena.tournaments.selectors.results import Results
from tablic.tournament.bracket import NOBODY, Filled
from tablic.tournament.fixture import Part

_TREES = {Part.LOSERS: 1, Part.THIRD_PLACE: 1, Part.GRAND_FINAL: 2, Part.RESET: 2}


class Seat(NamedTuple):
    entry: Entry
    seeding_rank: int
    """In the knockout. A playoff is seeded anew, by the group's standings."""
    side: Side | None


class Box(NamedTuple):
    pairing: Pairing | None
    seats: list[Seat | None]
    """None for a seat whose bot is not known yet."""
    is_skipped: bool
    """True for a bye: one seat stays empty, so the other bot advances without playing."""


class BracketColumn(NamedTuple):
    round: int
    name: str
    boxes: list[Box]
    merges: bool
    """Two of its boxes feed each of the next column's."""


def bracket_trees(results: Results) -> list[list[BracketColumn]]:
    """Lays out the bracket as trees: the winners', then the losers' or third place, then the grand final."""
    slots = results.bracket
    shown = pairings(results, {each.slot.key[1] for each in slots})
    known = {(each.part, each.round, each.number): each for each in shown}
    ranks = {results.entries[entrant]: rank for rank, entrant in enumerate(results.knockout_order, 1)}

    def box(filled: Filled) -> Box:
        pairing = known.get(filled.slot.key)
        if pairing:
            seats: list[Seat | None] = [Seat(side.entry, ranks[side.entry], side) for side in pairing.sides]
        else:
            entries = [results.entries.get(entrant or NOBODY) for entrant in filled.entrants]
            seats = [Seat(entry, ranks[entry], None) if entry else None for entry in entries]
        return Box(pairing, seats, not pairing and NOBODY in filled.entrants)

    trees = []
    for _, tree in groupby(slots, lambda each: _TREES.get(each.slot.key[0], 0)):
        columns = [(key, list(map(box, own))) for key, own in groupby(tree, lambda each: each.slot.key[:2])]
        columns = [(key, boxes) for key, boxes in columns if not all(each.is_skipped for each in boxes)]
        following = [len(boxes) for _, boxes in columns[1:]]
        trees.append(
            [
                BracketColumn(number, stage_name(results, part, number), boxes, after < len(boxes))
                for ((part, number), boxes), after in zip(columns, [*following, 1], strict=False)
            ]
        )
    return [tree for tree in trees if tree]
