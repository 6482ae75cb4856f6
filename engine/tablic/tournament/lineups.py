"""A round robin in matches of three or four. A lineup is the entrants of one match.

Everyone plays equally many matches and meets everyone else, and no pair meets more than once more often than
any other pair. A small field plays every possible lineup.
"""

import functools
import math
from collections.abc import Iterable, Sequence
from itertools import combinations, count
from random import Random

Lineup = tuple[int, ...]
_MAX_LINEUPS_FOR_ALL = 35
_TRIES_FOR_A_BOUND = 50


@functools.lru_cache(maxsize=8)
def lineup_rounds(size: int, sides: int) -> Sequence[Sequence[Lineup]]:
    """Gives each round's lineups. Nobody is in two of one round."""
    if math.comb(size, sides) <= _MAX_LINEUPS_FOR_ALL:
        return _in_rounds(combinations(range(1, size + 1), sides), size)
    lineups = (
        tuple((offset + turn) % size + 1 for offset in pattern)
        for pattern in _patterns(size, sides)
        for turn in range(size)
    )
    return _in_rounds(lineups, size)


def _patterns(size: int, sides: int) -> list[list[int]]:
    """Finds lineups on a circle, each to be turned to every position.

    How often two entrants meet then depends only on their distance, so only the distances need balancing.
    """
    chance = Random(size)  # only `random()` is the same in every version of Python
    for attempt in count():
        most = 2 + attempt // _TRIES_FOR_A_BOUND
        meetings, patterns = [0] * size, []
        while max(meetings) <= most:
            patterns.append(_least_met(meetings, sides, chance))
            if min(meetings[1:]) >= max(1, max(meetings) - 1):
                return patterns
    raise AssertionError


def _least_met(meetings: list[int], sides: int, chance: Random) -> list[int]:
    """Adds the new pattern to `meetings`, which counts by distance."""
    size, pattern = len(meetings), [0]

    def distances(offset: int) -> list[int]:
        return [step % size for other in pattern for step in (offset - other, other - offset)]

    def crowding(offset: int) -> float:
        added = distances(offset)
        return sum(4 ** (meetings[each] + added.count(each)) for each in added) + chance.random()

    while len(pattern) < sides:
        offset = min((each for each in range(size) if each not in pattern), key=crowding)
        for each in distances(offset):
            meetings[each] += 1
        pattern.append(offset)
    return pattern


def _in_rounds(lineups: Iterable[Lineup], size: int) -> list[list[Lineup]]:
    rounds: list[list[Lineup]] = []
    busy = [0] * (size + 1)  # a bit for each round
    for lineup in lineups:
        taken = functools.reduce(int.__or__, (busy[entrant] for entrant in lineup))
        first_free = ~taken & (taken + 1)
        if first_free.bit_length() > len(rounds):
            rounds.append([])
        rounds[first_free.bit_length() - 1].append(lineup)
        for entrant in lineup:
            busy[entrant] |= first_free
    return rounds
