"""How long a tournament will take, and what would make it fit."""

import copy
import functools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from statistics import fmean
from typing import NamedTuple

from django.utils.translation import gettext

from arena.bots.models import Bot
from arena.jobs.hosts import live_hosts
from arena.leagues.models import CLOCKS
from arena.matches.models import Statistics
from arena.tournaments.models import Tournament
from tablic.deck import DECK
from tablic.tournament.fixture import Fixture, Outcome, Reason
from tablic.tournament.pairing import knockout
from tablic.tournament.plan import Format, Plan

_MOVES_A_ROUND = 48
_WINNERS_LEAD = 1.5
"""The winner of a game scores about this many times an even share of the points."""
_SECONDS_A_SEAT = 0.03
"""To start a bot's process for a game, and to referee its moves."""


class Estimate(NamedTuple):
    size: int
    matches: int
    slots: int
    measured: int
    """The entrants whose speed is known. The others are taken to be like them."""
    likely: timedelta
    longest: timedelta
    """If every bot used its whole clock."""


class Suggestion(NamedTuple):
    change: str
    likely: timedelta


def estimate(tournament: Tournament, bots: Sequence[Bot], size: int) -> Estimate:
    """Estimates the duration, without gaps between rounds. The tournament need not be saved."""
    whole_clock, used = _ms_a_game(tournament, bots)
    slots = sum(host.slots for host in live_hosts()) or 1
    planned = waves(tournament.plan_for(size))

    def duration(ms_a_game: float) -> timedelta:
        a_match = tournament.deals * len(tournament.league.seating.legs()) * _seconds(tournament, ms_a_game)
        return timedelta(seconds=a_match * sum(math.ceil(matches / slots) for matches in planned))

    likely = duration(fmean(used or [whole_clock]))
    return Estimate(size, sum(planned), slots, len(used), likely, duration(whole_clock))


def seconds_a_game(tournament: Tournament, bots: Iterable[Bot]) -> float:
    """Estimates one game among bots like these."""
    whole_clock, used = _ms_a_game(tournament, bots)
    return _seconds(tournament, fmean(used or [whole_clock]))


def _ms_a_game(tournament: Tournament, bots: Iterable[Bot]) -> tuple[float, list[float]]:
    """Gives a seat's whole clock, and what each bot whose speed is known would use of it."""
    decisions = _rounds_a_game(tournament) * _MOVES_A_ROUND / tournament.league.seating.players
    whole_clock = decisions * tournament.move_ms + tournament.bank_ms
    speeds = Statistics.objects.filter(version__active_in__in=bots, decisions__gt=0)
    return whole_clock, [
        min(cpu_ms / count * decisions, whole_clock)
        for cpu_ms, count in speeds.values_list("cpu_ms", "decisions")
    ]


def _seconds(tournament: Tournament, ms_a_game: float) -> float:
    return tournament.league.seating.players * (ms_a_game / 1000 + _SECONDS_A_SEAT)


def suggestions(tournament: Tournament, bots: Sequence[Bot], size: int, limit: timedelta) -> list[Suggestion]:
    """Suggests up to three changes that fit the limit, or else the nearest. None if it fits already."""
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


def _rounds_a_game(tournament: Tournament) -> float:
    rules, sides = tournament.league.rules, tournament.league.seating.sides
    points = sum(rules.points[card] for card in DECK) + rules.most_cards
    return max(1, tournament.target / (_WINNERS_LEAD * points / sides) + 0.45)


@functools.lru_cache(maxsize=64)
def waves(plan: Plan) -> Sequence[int]:
    """The numbers of matches that can be played side by side, one wave after another."""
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
