"""The tournament formats. Each is one `System`, in a file of its own, and is listed here."""

from enum import StrEnum

from tablic.tournament.formats.double_elimination import DoubleElimination
from tablic.tournament.formats.round_robin import RoundRobin
from tablic.tournament.formats.single_elimination import SingleElimination
from tablic.tournament.formats.swiss import Swiss
from tablic.tournament.formats.system import System


class Format(StrEnum):
    """A format's name, as it is stored and sent."""

    ROUND_ROBIN = "round_robin"
    SWISS = "swiss"
    SINGLE_ELIMINATION = "single_elimination"
    DOUBLE_ELIMINATION = "double_elimination"

    @property
    def system(self) -> System:
        return _SYSTEMS[self]


_SYSTEMS = {
    Format.ROUND_ROBIN: RoundRobin(),
    Format.SWISS: Swiss(),
    Format.SINGLE_ELIMINATION: SingleElimination(),
    Format.DOUBLE_ELIMINATION: DoubleElimination(),
}
