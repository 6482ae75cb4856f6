"""Everyone meets everyone, once or twice."""

from collections.abc import Collection, Sequence

from tablic.tournament.berger import berger_round, berger_rounds
from tablic.tournament.fixture import Fixture
from tablic.tournament.formats.system import Group, System, TieBreak
from tablic.tournament.lineups import Lineup, lineup_rounds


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

    def group_rounds(self, group: Group) -> int:
        one_cycle = (
            berger_rounds(group.size) if group.sides == 2 else len(lineup_rounds(group.size, group.sides))
        )
        return group.cycles * one_cycle

    def pair(
        self, group: Group, number: int, earlier: Sequence[Fixture], absent: Collection[int]
    ) -> list[Lineup]:
        cycle, index = divmod(number - 1, self.group_rounds(group) // group.cycles)
        lineups: list[tuple[int, ...]]
        if group.sides == 2:
            # Everyone sits out equally often, so that is no bye, and scores nothing.
            lineups = [pair for pair in berger_round(group.size, index + 1) if len(pair) == 2]
        else:
            lineups = list(lineup_rounds(group.size, group.sides)[index])
        return [lineup[::-1] if cycle % 2 else lineup for lineup in lineups]

    def group_waves(self, group: Group) -> list[int]:
        if group.sides == 2:
            return [group.size // 2 * self.group_rounds(group)]
        return [group.cycles * sum(map(len, lineup_rounds(group.size, group.sides)))]
