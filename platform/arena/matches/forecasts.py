"""How long the usual things take in a league that is about to be made, on each clock."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from arena.leagues.models import CLOCKS
from arena.matches.durations import full_clock_game_seconds, total_slots
from arena.web.hooks import Hook
from tablic.referee import Terms
from tablic.seating import Seating

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Workload:
    title: "StrOrPromise"
    games_each: Callable[[int, Seating], float]
    """The games that a bot plays for it, on average, in a league of so many people."""
    bearable: timedelta
    """The longest acceptable time. A clock that takes longer is not recommended."""


WORKLOADS: Hook[Workload] = Hook()


class Forecast(NamedTuple):
    slots: int
    rows: list[tuple[Workload, list[timedelta]]]
    """Each workload's time on each of `CLOCKS`."""
    recommended: str | None
    """The longest clock on which all is bearable. None if even the shortest needs more cores."""


def time_for(workload: Workload, terms: Terms, people: int) -> timedelta:
    """Estimates a workload among bots that use their clock. No bot is in two matches at a time."""
    sides = terms.seating.sides
    games = people * workload.games_each(people, terms.seating) / sides
    return timedelta(
        seconds=games * full_clock_game_seconds(terms) / min(total_slots(), max(people / sides, 1))
    )


def forecast(terms: Terms, people: int) -> Forecast:
    clocks = {
        name: replace(terms, move_ms=each["move_ms"], bank_ms=each["bank_ms"])
        for name, each in CLOCKS.items()
    }
    rows = [(each, [time_for(each, clock, people) for clock in clocks.values()]) for each in WORKLOADS]
    fitting = (
        name
        for column, name in enumerate(clocks)
        if all(times[column] <= each.bearable for each, times in rows)
    )
    return Forecast(total_slots(), rows, next(fitting, None))
