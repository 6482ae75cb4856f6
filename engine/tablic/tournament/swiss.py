"""Pairs a Swiss round: like points against like, nobody twice, and never into a dead end.

While the rounds are at most half the field, those who have yet to meet form a graph that Dirac's theorem
gives a perfect matching, so the best matching is safe. With more rounds it is not, and each round is instead
the best unused one of a single Berger table.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

import rustworkx

from tablic.tournament.berger import berger_round, berger_rounds
from tablic.tournament.fixture import Fixture

Pair = tuple[int, int]
_BYE = 0


def swiss_round(
    size: int, rounds: int, earlier: Sequence[Fixture], absent: Collection[int] = ()
) -> list[tuple[int, ...]]:
    """Pairs a round, the leaders first and a bye last. An absent entrant is paired only if it must be."""
    field = _Field(size, earlier, absent)
    pairs = field.best_berger_round() if 2 * rounds > size + size % 2 else field.best_matching()
    lineups = [sorted(set(pair) - {_BYE}, key=field.place.__getitem__) for pair in pairs]
    return [
        tuple(lineup)
        for lineup in sorted(lineups, key=lambda lineup: (len(lineup) == 1, field.place[lineup[0]]))
        if not all(each in absent for each in lineup)
    ]


def is_a_best_round(
    size: int,
    rounds: int,
    earlier: Sequence[Fixture],
    absent: Collection[int],
    tables: Sequence[Sequence[int]],
) -> bool:
    """Checks a round's lineups. Several may be equally good, and the rules don't say which is found."""
    field, best = _Field(size, earlier, absent), swiss_round(size, rounds, earlier, absent)
    pairs, seated = [_ordered(lineup) for lineup in tables], [each for lineup in tables for each in lineup]
    return (
        len(set(seated)) == len(seated)
        and set(seated) >= set(field.present)
        and field.met.isdisjoint(pairs)
        and len(pairs) == len(best)
        and sum(map(field.cost, pairs)) == sum(field.cost(_ordered(lineup)) for lineup in best)
    )


class _Field:
    def __init__(self, size: int, earlier: Sequence[Fixture], absent: Collection[int]) -> None:
        self.size, self.absent = size, absent
        self.met = {_ordered(fixture.entrants) for fixture in earlier}
        self.halves = dict.fromkeys(range(1, size + 1), 0)
        for fixture in earlier:
            for entrant, _, points in fixture.meetings():
                self.halves[entrant] += int(2 * points)
        self.order = sorted(self.halves, key=lambda each: (each in absent, -self.halves[each], each))
        self.present = [each for each in self.order if each not in absent]
        self.place = {entrant: place for place, entrant in enumerate([*self.order, _BYE])}
        self.level = Counter(self.halves[each] for each in self.present)
        self.halves[_BYE] = min(self.halves.values()) - 2

    def best_berger_round(self) -> list[Pair]:
        rounds = (
            [_ordered(pair) for pair in berger_round(self.size, number + 1)]
            for number in range(berger_rounds(self.size))
        )
        unused = [pairs for pairs in rounds if self.met.isdisjoint(pairs)]
        return min(unused, key=lambda pairs: sum(map(self.cost, pairs)))

    def best_matching(self) -> list[Pair]:
        pairs = self._matching(self.present)
        return pairs if 2 * len(pairs) >= len(self.present) else self._matching(self.order)

    def _matching(self, entrants: list[int]) -> list[Pair]:
        nodes = entrants + [_BYE] * (len(entrants) % 2)
        graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
        graph.add_nodes_from(nodes)
        costs = {
            (first, second): self.cost(pair)
            for first, second in combinations(range(len(nodes)), 2)
            if (pair := _ordered((nodes[first], nodes[second]))) not in self.met
        }
        ceiling = max(costs.values(), default=0) + 1
        graph.add_edges_from([(*ends, ceiling - cost) for ends, cost in costs.items()])
        matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        return [(nodes[first], nodes[second]) for first, second in matching]

    def cost(self, pair: Pair) -> int:
        """Points come first. Among equals, the upper half meets the lower half in order."""
        first, second = pair
        a_half_point = self.size**3
        if first in self.absent or second in self.absent:
            wastes_a_round = any(each != _BYE and each not in self.absent for each in pair)
            return a_half_point * self.size**2 if wastes_a_round else 0
        gap, distance = self.halves[first] - self.halves[second], abs(self.place[first] - self.place[second])
        ideal = 0 if gap else self.level[self.halves[first]] // 2
        return a_half_point * gap**2 + (distance - ideal) ** 2


def _ordered(entrants: Sequence[int]) -> Pair:
    return (min(entrants) if len(entrants) == 2 else _BYE), max(entrants)
