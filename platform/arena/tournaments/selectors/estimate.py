"""How long a tournament will take, and what would make it fit."""

import copy
import functools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from statistics import fmean
from typing import NamedTuple

from django.utils.translation import gettext

from arena.bots.models import Bot
from arena.leagues.models import CLOCKS
from arena.matches.durations import max_game_seconds, measured_game_seconds, total_slots
from arena.tournaments.models import Tournament
from tablic.tournament.fixture import Fixture, Outcome, Reason
from tablic.tournament.formats import Format
from tablic.tournament.pairing import knockout
from tablic.tournament.plan import Plan


class Estimate(NamedTuple):
    size: int
    matches: int
    slots: int
    measured: int
    """The number of entrants whose speed is known. The others are assumed to be as fast."""
    likely: timedelta
    longest: timedelta
    """If every bot used its whole clock."""


class Suggestion(NamedTuple):
    change: str
    likely: timedelta


def estimate(tournament: Tournament, bots: Sequence[Bot], size: int) -> Estimate:
    """Estimates the duration, without gaps between rounds. The tournament need not be saved."""
    measured, longest = measured_game_seconds(tournament.terms, bots), max_game_seconds(tournament.terms)
    slots = total_slots()
    planned = waves(tournament.plan_for(size))
    turns = sum(math.ceil(matches / slots) for matches in planned)
    games = turns * tournament.deals * len(tournament.league.seating.legs())
    likely = timedelta(seconds=games * fmean(measured or [longest]))
    return Estimate(size, sum(planned), slots, len(measured), likely, timedelta(seconds=games * longest))


def suggestions(tournament: Tournament, bots: Sequence[Bot], size: int, limit: timedelta) -> list[Suggestion]:
    """Suggests up to three changes that fit the time limit, or else the quickest.

    Empty if it fits already.
    """
    as_it_is = estimate(tournament, bots, size).likely
    if as_it_is <= limit:
        return []
    tried = []
    for words, changes in _changes(tournament):
        changed = copy.copy(tournament)
        for name, value in changes.items():
            setattr(changed, name, value)
        tried.append(Suggestion(words, estimate(changed, bots, size).likely))
    shorter = sorted((each for each in tried if each.likely < as_it_is), key=lambda each: -each.likely)
    return [each for each in shorter if each.likely <= limit][:3] or shorter[-1:]


def _changes(tournament: Tournament) -> Iterator[tuple[str, dict[str, object]]]:
    quick = {name: min(value, getattr(tournament, name)) for name, value in CLOCKS["quick"].items()}
    clock = gettext("%(move_ms)s ms a decision with a bank of %(bank_ms)s ms") % quick
    formats: list[tuple[str, dict[str, object]]] = [(gettext("One deal a match"), {"deals": 1})]
    for each in Format:
        if each != tournament.format and each.system.most_sides >= tournament.league.seating.sides:
            formats.append((gettext(each.system.title), {"format": each.value, "rounds": None}))
    yield clock, dict(quick)
    for words, changes in formats:
        yield words, changes
        yield f"{words}, {clock}", changes | quick


@functools.lru_cache(maxsize=64)
def waves(plan: Plan) -> Sequence[int]:
    """Splits a plan into waves of matches that can run in parallel, and returns each wave's size."""
    order = range(1, plan.knockout_size + 1)
    played: list[Fixture] = []
    while new := [
        slot.fixture._replace(outcome=Outcome((1, 2), Reason.GAMES))
        for slot in knockout(plan, order, played)
        if slot.fixture and not slot.fixture.outcome
    ]:
        played += new
    in_knockout = list(Counter(fixture.round for fixture in played).values())
    return plan.system.group_waves(plan) + in_knockout
