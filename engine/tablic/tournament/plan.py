"""The shape of a tournament."""

from dataclasses import dataclass, replace

from tablic.tournament.berger import berger_rounds
from tablic.tournament.formats import Format
from tablic.tournament.formats.system import System

MAX_ENTRANTS = 512
EDITION = 2
"""Of the ranking rules. Edition 2 changed how those who leave a tournament are ranked."""


@dataclass(frozen=True)
class Plan:
    format: Format
    size: int
    sides: int = 2
    cycles: int = 1
    """2 for a double round robin."""
    swiss_rounds: int = 0
    playoff: int = 0
    """How many of a group's best go on to a single elimination."""
    third_place: bool = False
    edition: int = EDITION
    """A tournament that ended under earlier ranking rules keeps them, so that its result stands."""

    @property
    def system(self) -> System:
        return Format(self.format).system

    def fitted(self) -> "Plan":
        """Gives a copy with the usual rounds if none were named, and no more of anything than fits."""
        rounds = min(self.swiss_rounds or usual_swiss_rounds(self.size), most_swiss_rounds(self.size))
        return replace(
            self,
            swiss_rounds=rounds if "rounds" in self.system.options else 0,
            playoff=min(self.playoff, self.size) if self.system.has_group else 0,
        )

    @property
    def suits_its_sides(self) -> bool:
        """Whether the format can be played by so many sides. A knockout is for two."""
        return self.sides <= (2 if self.playoff else self.system.most_sides)

    @property
    def knockout_size(self) -> int:
        return self.playoff if self.system.has_group else self.size


def usual_swiss_rounds(size: int) -> int:
    """Enough that at most one entrant can win them all."""
    return (size - 1).bit_length()


def most_swiss_rounds(size: int) -> int:
    """Everyone meets everyone, and in an odd field has one bye."""
    return berger_rounds(size)
