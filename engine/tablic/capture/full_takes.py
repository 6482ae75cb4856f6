"""Finds the takes that leave no group behind, without visiting the millions that do."""

from collections.abc import Iterator

from tablic.capture.counts import Counts, by_kind, every, one
from tablic.capture.groups import Groups


def full_takes(groups: Groups, table: Counts) -> Iterator[Counts]:
    """Chooses, kind by kind, what stays on the table, and checks that the rest splits into groups.

    Little can stay without making a group. And a card over half the value needs a group of its own, filled
    up with cards no higher than what it lacks. So kinds go in the order 1, value - 1, 2, value - 2 and so on,
    and a choice is dropped as soon as the high cards need more filling than the low ones give.
    """
    if not groups.found_in(table):
        return
    value, riders, members = groups.value, table & groups.riders, table & groups.members
    with_sums = groups.with_sums
    held = [(kind, count, _filling(groups, kind)) for kind, count in enumerate(by_kind(members)) if count]
    held.sort(key=lambda each: (each[0] > 0 or each[2] < 0, abs(each[2]), -each[2]))
    steps = [(kind, count, gives, one(kind), riders & every(kind)) for kind, count, gives in held]
    failed: set[Counts] = set()
    choices = [(0, members, 1, 1, 0)]
    while choices:
        depth, take, left_sums, taken_sums, filling = choices.pop()
        if depth == len(held):
            if groups.splits(take, failed) and (take & ~riders or groups.found_in(take)):
                yield take | riders
            continue
        kind, count, gives, unit, rides = steps[depth]
        most = count if gives >= 0 else filling // -gives * (taken_sums >> -gives & 1)
        for taken in range(count, -1, -1):
            if taken <= most:
                sums = taken_sums if gives < 0 else with_sums(taken_sums, kind, taken)
                choices.append((depth + 1, take, left_sums, sums, filling + taken * gives))
            if rides or not taken or (left_sums := with_sums(left_sums, kind, 1)) >> value:
                break
            take -= unit


def _filling(groups: Groups, kind: int) -> int:
    """Returns the most that a taken card gives to others' groups or, if negative, what it needs from them."""
    if groups.riders & every(kind):
        return groups.value
    fillings = [worth if 2 * worth <= groups.value else worth - groups.value for worth in groups.worth[kind]]
    return fillings[0] if len(fillings) == 1 else max(0, *fillings)
