"""What a match is played under."""

import math
from dataclasses import dataclass

from bots_sandbox import Limits
from bots_sandbox.limits import MIB
from tablic.game import DEFAULT_TARGET, check_target
from tablic.rules import BASIC, Rules
from tablic.seating import TWO_PLAYERS, Seating

_MOVES_PER_ROUND = 48


@dataclass(frozen=True)
class Terms:
    rules: Rules = BASIC
    seating: Seating = TWO_PLAYERS
    target: int = DEFAULT_TARGET
    move_ms: int = 100
    bank_ms: int = 2000
    start_ms: int = 10_000
    idle_ms: int = 5000
    memory_mib: int = 512

    def __post_init__(self) -> None:
        check_target(self.target)

    def limits(self) -> Limits:
        """The limit on a process's whole life lies beyond what even the longest game could allow."""
        rounds = (self.target + 6) * self.seating.sides
        longest_ms = self.start_ms + self.bank_ms + 2 * _MOVES_PER_ROUND * rounds * self.move_ms
        return Limits(memory=self.memory_mib * MIB, cpu_seconds=math.ceil(longest_ms / 1000) + 10)
