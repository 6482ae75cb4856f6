"""Lays out the crosstable and the bracket."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from arena.tournaments.models import Entry
from arena.tournaments.selectors.pairings import Pairing, Side, pairings, stage_name
from arena.tournaments.selectors.results import Results, Row
from tablic.tournament.bracket import NOBODY, Filled
from tablic.tournament.fixture import Part
from tablic.tournament.pairing import group_rounds
from tablic.tournament.standings import struck_out

_TREES = {Part.LOSERS: 1, Part.THIRD_PLACE: 1, Part.GRAND_FINAL: 2, Part.RESET: 2}


class Mark(NamedTuple):
    points: float
    opponent: Row | None
    line: int
    """The opponent's, in the crosstable."""
    match_id: int | None


def crosstable(results: Results, rows: Sequence[Row]) -> tuple[range, list[tuple[Row, list[list[Mark]]]]]:
    """Gives the columns' numbers and the rows' cells. Where not all bots meet, a column is a round."""
    lines = {row.standing.entrant: line for line, row in enumerate(results.rows, 1)}
    by_round, wanted = results.plan.system.pairs_by_results, {row.standing.entrant for row in rows}
    played = results.tournament.fixtures.filter(part=Part.GROUP, round__lte=results.known_rounds)
    matches = {(at, number): match for at, number, match in played.values_list("round", "number", "match")}
    group = [each for each in results.fixtures if each.part == Part.GROUP and wanted & set(each.entrants)]
    cells: defaultdict[tuple[int, int], list[Mark]] = defaultdict(list)
    for fixture in struck_out(group, results.disqualified):
        for entrant, opponent, points in fixture.meetings():
            line = lines[opponent] if opponent else 0
            other = results.rows[line - 1] if line else None
            mark = Mark(points, other, line, matches[fixture.round, fixture.number])
            cells[entrant, fixture.round if by_round else line].append(mark)
    columns = range(1, (group_rounds(results.plan) if by_round else len(lines)) + 1)
    return columns, [(row, [cells[row.standing.entrant, column] for column in columns]) for row in rows]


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
    """A seat stays empty, so whoever comes goes straight on."""


class Column(NamedTuple):
    round: int
    name: str
    boxes: list[Box]
    merges: bool
    """Two of its boxes feed each of the next column's."""


def bracket_trees(results: Results) -> list[list[Column]]:
    """The winners' tree, then the losers' or the third place, then the grand final."""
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
                Column(number, stage_name(results, part, number), boxes, after < len(boxes))
                for ((part, number), boxes), after in zip(columns, [*following, 1], strict=False)
            ]
        )
    return [tree for tree in trees if tree]
