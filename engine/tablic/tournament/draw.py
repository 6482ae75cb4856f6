"""Which fixtures a plan calls for."""

from collections.abc import Collection, Iterable, Sequence

from tablic.tournament.berger import berger_round, berger_rounds
from tablic.tournament.bracket import Filled, Slot, bracket, fill
from tablic.tournament.fixture import BYE, Fixture, Part
from tablic.tournament.plan import Format, Plan
from tablic.tournament.swiss import swiss_round
from tablic.tournament.tables import table_rounds


def group_rounds(plan: Plan) -> int:
    if plan.format != Format.ROUND_ROBIN:
        return plan.swiss_rounds
    one_cycle = berger_rounds(plan.size) if plan.sides == 2 else len(table_rounds(plan.size, plan.sides))
    return plan.cycles * one_cycle


def all_rounds(plan: Plan) -> int:
    """A grand final's reset is counted, though it may not be played."""
    slots = knockout_slots(plan, plan.knockout_size)
    return slots[-1].key[1] if slots else group_rounds(plan)


def group_round(
    plan: Plan, number: int, earlier: Sequence[Fixture] = (), absent: Collection[int] = ()
) -> list[Fixture]:
    """Only a Swiss round looks at the earlier ones, and at who has left."""
    if plan.format == Format.SWISS:
        tables = swiss_round(plan.size, plan.swiss_rounds, earlier, absent)
    else:
        cycle, index = divmod(number - 1, group_rounds(plan) // plan.cycles)
        if plan.sides == 2:
            # Everyone sits out equally often, so that is no bye, and scores nothing.
            tables = [pair for pair in berger_round(plan.size, index + 1) if len(pair) == 2]
        else:
            tables = list(table_rounds(plan.size, plan.sides)[index])
        tables = [table[::-1] if cycle % 2 else table for table in tables]
    return [
        Fixture(Part.GROUP, number, board, table, BYE if len(table) == 1 else None)
        for board, table in enumerate(tables, 1)
    ]


def knockout_slots(plan: Plan, size: int) -> Sequence[Slot]:
    double = plan.format == Format.DOUBLE_ELIMINATION
    return bracket(size, double=double, third_place=plan.third_place, first_round=group_rounds(plan) + 1)


def knockout(plan: Plan, order: Sequence[int], fixtures: Iterable[Fixture]) -> list[Filled]:
    """`order` holds those who play in it, the highest seed first."""
    return fill(knockout_slots(plan, len(order)), order, fixtures)
