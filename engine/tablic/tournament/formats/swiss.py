"""A fixed number of rounds, in each of which those with like points meet."""

from collections.abc import Collection, Sequence

from tablic.tournament.fixture import Fixture
from tablic.tournament.formats.system import Group, System, TieBreak
from tablic.tournament.lineups import Lineup
from tablic.tournament.swiss import is_a_best_round, swiss_round


class Swiss(System):
    title = "Swiss"
    ranking_note = (
        "Ties go to Buchholz (BH), the sum of the opponents' points, and then to Sonneborn–Berger (SB): "
        "the points of the opponents beaten, and half of those drawn with."
    )
    diagram_note = "A column for each round: the points won, and in brackets the opponent's line."
    options = ("rounds", "playoff", "third_place")
    has_group = True
    tie_breaks = (TieBreak.BUCHHOLZ, TieBreak.SONNEBORN_BERGER)
    pairs_by_results = True

    def group_rounds(self, group: Group) -> int:
        return group.swiss_rounds

    def pair(
        self, group: Group, number: int, earlier: Sequence[Fixture], absent: Collection[int]
    ) -> list[Lineup]:
        return swiss_round(group.size, group.swiss_rounds, earlier, absent)

    def is_rightly_paired(
        self,
        group: Group,
        number: int,
        earlier: Sequence[Fixture],
        absent: Collection[int],
        lineups: list[Lineup],
    ) -> bool:
        return is_a_best_round(group.size, group.swiss_rounds, earlier, absent, lineups)

    def group_waves(self, group: Group) -> list[int]:
        return [group.size // 2] * group.swiss_rounds
