"""What a format must say about itself. The defaults are those of a knockout with no group before it."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import Protocol

from tablic.tournament.fixture import Fixture
from tablic.tournament.lineups import Lineup


class TieBreak(StrEnum):
    HEAD_TO_HEAD = "head_to_head"
    BUCHHOLZ = "buchholz"
    SONNEBORN_BERGER = "sonneborn_berger"


class Group(Protocol):
    """The figures that a format needs to pair its rounds. A `Plan` has them."""

    @property
    def size(self) -> int: ...
    @property
    def sides(self) -> int: ...
    @property
    def cycles(self) -> int: ...
    @property
    def swiss_rounds(self) -> int: ...


class System:
    """The rules of one format: a group of rounds that are paired one by one, a knockout, or both."""

    title: str
    """This and the next two are English texts for people, which the site translates."""
    ranking_note = "Rank goes by how far a bot got."
    diagram_note = ""
    """Explains its crosstable, or its bracket if it has no group."""

    options: tuple[str, ...] = ()
    """Which of `cycles`, `rounds`, `playoff` and `third_place` an organiser may set."""
    most_sides = 2
    has_group = False
    tie_breaks: tuple[TieBreak, ...] = ()
    pairs_by_results = False
    """A round's pairings depend on the earlier results, so it waits for them, and not all entrants meet."""
    has_losers_bracket = False

    def group_rounds(self, group: Group) -> int:
        return 0

    def pair(
        self, group: Group, number: int, earlier: Sequence[Fixture], absent: Collection[int]
    ) -> list[Lineup]:
        """Gives the lineups of one round of the group. A lineup of one is a bye."""
        raise NotImplementedError

    def is_rightly_paired(
        self,
        group: Group,
        number: int,
        earlier: Sequence[Fixture],
        absent: Collection[int],
        lineups: list[Lineup],
    ) -> bool:
        return lineups == self.pair(group, number, earlier, absent)

    def group_waves(self, group: Group) -> list[int]:
        """Counts the group's matches that can be played side by side, one wave after another."""
        return []
