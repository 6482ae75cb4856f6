"""Which fixtures a plan calls for."""

from collections.abc import Collection, Iterable, Sequence

from tablic.tournament.bracket import Filled, Slot, bracket, fill
from tablic.tournament.fixture import BYE, Fixture, Part
from tablic.tournament.plan import Plan


def group_rounds(plan: Plan) -> int:
    return plan.system.group_rounds(plan)


def all_rounds(plan: Plan) -> int:
    """Counts all rounds, with a grand final's reset, though it may not be played."""
    slots = knockout_slots(plan, plan.knockout_size)
    return slots[-1].key[1] if slots else group_rounds(plan)


def group_round(
    plan: Plan, number: int, earlier: Sequence[Fixture] = (), absent: Collection[int] = ()
) -> list[Fixture]:
    """Pairs a round of the group. Only a format that pairs by results needs `earlier` and `absent`."""
    return [
        Fixture(Part.GROUP, number, place, lineup, BYE if len(lineup) == 1 else None)
        for place, lineup in enumerate(plan.system.pair(plan, number, earlier, absent), 1)
    ]


def knockout_slots(plan: Plan, size: int) -> Sequence[Slot]:
    double = plan.system.has_losers_bracket
    return bracket(size, double=double, third_place=plan.third_place, first_round=group_rounds(plan) + 1)


def knockout(plan: Plan, order: Sequence[int], fixtures: Iterable[Fixture]) -> list[Filled]:
    """Fills the knockout's slots from its results so far. `order` is its seeding, best first."""
    return fill(knockout_slots(plan, len(order)), order, fixtures)
