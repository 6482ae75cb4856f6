"""Everyone meets everyone, once or twice."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from tablic.tournament.berger import berger_round, berger_rounds
from tablic.tournament.fixture import Fixture
from tablic.tournament.formats.system import System, TieBreak
from tablic.tournament.lineups import Lineup, lineup_rounds

if TYPE_CHECKING:
    from tablic.tournament.plan import Plan


class RoundRobin(System):
    title = "Round robin"
    ranking_note = (
        "Ties go to the points won among those who are tied (H2H), and then to Sonneborn–Berger (SB): "
        "the points of the opponents beaten, and half of those drawn with."
    )
    diagram_note = "The points that the row's bot won from the column's, match by match."
    options = ("cycles", "playoff", "third_place")
    most_sides = 4
    has_group = True
    tie_breaks = (TieBreak.HEAD_TO_HEAD, TieBreak.SONNEBORN_BERGER)

    def group_rounds(self, plan: Plan) -> int:
        one_cycle = berger_rounds(plan.size) if plan.sides == 2 else len(lineup_rounds(plan.size, plan.sides))
        return plan.cycles * one_cycle

    def pair(
        self, plan: Plan, number: int, earlier: Sequence[Fixture], absent: Collection[int]
    ) -> list[Lineup]:
        cycle, index = divmod(number - 1, self.group_rounds(plan) // plan.cycles)
        lineups: list[tuple[int, ...]]
        if plan.sides == 2:
            # Everyone sits out equally often, so that is no bye, and scores nothing.
            lineups = [pair for pair in berger_round(plan.size, index + 1) if len(pair) == 2]
        else:
            lineups = list(lineup_rounds(plan.size, plan.sides)[index])
        return [lineup[::-1] if cycle % 2 else lineup for lineup in lineups]

    def group_waves(self, plan: Plan) -> list[int]:
        if plan.sides == 2:
            return [plan.size // 2 * self.group_rounds(plan)]
        return [plan.cycles * sum(map(len, lineup_rounds(plan.size, plan.sides)))]
