"""Ranks the entrants from the fixtures so far."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from tablic.tournament.bracket import Filled
from tablic.tournament.fixture import UNPLAYED, Fixture, Part, Reason
from tablic.tournament.formats.system import TieBreak as TieBreak
from tablic.tournament.pairing import knockout
from tablic.tournament.plan import Plan


class Standing(NamedTuple):
    rank: int
    """Shared by those whom nothing separates."""
    entrant: int
    points: float
    """This and what follows leave a playoff out."""
    won: int
    drawn: int
    lost: int
    tie_breaks: dict[TieBreak, float]
    """In the order in which they apply."""


class _Meeting(NamedTuple):
    opponent: int | None
    points: float
    played: bool


_MISSED = _Meeting(None, 0, played=False)


def standings(
    plan: Plan, fixtures: Sequence[Fixture], order: Sequence[int] = (), disqualified: Collection[int] = ()
) -> list[Standing]:
    """Ranks the entrants, best first. `order` is the knockout's seeding, once there is one.

    The disqualified come last, and forfeit all their matches in a group, whether played or not.
    """
    counted = [each for each in fixtures if each.part == Part.GROUP or not plan.system.has_group]
    meetings: dict[int, list[_Meeting]] = {entrant: [] for entrant in range(1, plan.size + 1)}
    for fixture in struck_out(counted, disqualified):
        played = fixture.outcome is not None and fixture.outcome.reason not in UNPLAYED
        for entrant, opponent, taken in fixture.meetings():
            meetings[entrant].append(_Meeting(opponent, taken, played))
    points = {entrant: math.fsum(each.points for each in own) for entrant, own in meetings.items()}
    worth = _worth(plan, counted, points)
    if plan.system.pairs_by_results and plan.edition > 1:
        missed = _missed_rounds(plan, counted)
    else:
        missed = dict.fromkeys(meetings, 0)
    tie_breaks = {
        each: _tie_breaks(plan, each, [*own, *[_MISSED] * missed[each]], points, worth)
        for each, own in meetings.items()
    }
    reach = _reach(plan, order, knockout(plan, order, fixtures))
    if not plan.system.has_group and plan.edition > 1:
        reach |= dict.fromkeys(left_without_playing(fixtures), 0)

    def merit(entrant: int) -> tuple[float, ...]:
        in_group = (points[entrant], *tie_breaks[entrant].values()) if plan.system.has_group else ()
        return entrant not in disqualified, reach.get(entrant, 0), *in_group

    rows: list[Standing] = []
    best_first = sorted(meetings, key=lambda entrant: (merit(entrant), points[entrant]), reverse=True)
    for place, entrant in enumerate(best_first, 1):
        rank = rows[-1].rank if rows and merit(rows[-1].entrant) == merit(entrant) else place
        won, drawn, lost = map([each.points for each in meetings[entrant]].count, (1, 0.5, 0))
        rows.append(Standing(rank, entrant, points[entrant], won, drawn, lost, tie_breaks[entrant]))
    return rows


def struck_out(fixtures: Sequence[Fixture], disqualified: Collection[int]) -> list[Fixture]:
    """Turns the disqualified's group results into forfeits. A knockout has gone on, so its results stand."""
    return [
        each.forfeited_by(disqualified)
        if each.part == Part.GROUP and each.outcome and any(one in disqualified for one in each.entrants)
        else each
        for each in fixtures
    ]


def left_without_playing(fixtures: Sequence[Fixture]) -> set[int]:
    """The entrants that forfeited, and have nothing but byes and forfeits to show. They win no trophy."""
    forfeited: set[int] = set()
    played: set[int] = set()
    for fixture in fixtures:
        if fixture.outcome and fixture.outcome.reason not in (Reason.BYE, Reason.FORFEIT):
            played.update(fixture.entrants)
        forfeited.update(fixture.forfeiting)
    return forfeited - played


def qualifiers(
    plan: Plan, fixtures: Sequence[Fixture], absent: Collection[int] = (), disqualified: Collection[int] = ()
) -> list[int]:
    """Gives the knockout's seeding, once any group is over. Those who share a rank keep their order."""
    if not plan.system.has_group:
        return list(range(1, plan.size + 1))
    ranked = standings(plan, fixtures, disqualified=disqualified)
    return [row.entrant for row in ranked if row.entrant not in absent][: plan.playoff]


def _missed_rounds(plan: Plan, fixtures: Sequence[Fixture]) -> dict[int, int]:
    """Counts for each entrant the rounds so far in which it was not paired."""
    paired = Counter(entrant for fixture in fixtures for entrant in fixture.entrants)
    latest = max((fixture.round for fixture in fixtures), default=0)
    return {entrant: max(latest - paired[entrant], 0) for entrant in range(1, plan.size + 1)}


def _worth(plan: Plan, fixtures: Sequence[Fixture], points: Mapping[int, float]) -> Mapping[int, float]:
    """Gives each one's points as an opponent: a Swiss round after a withdrawal is a draw (FIDE, 2023)."""
    if not plan.system.pairs_by_results:
        return points
    last: defaultdict[int, int] = defaultdict(int)
    for fixture in fixtures:
        for entrant in fixture.entrants:
            last[entrant] = max(last[entrant], fixture.round)
    latest = max(last.values(), default=0)
    return {entrant: own + (latest - last[entrant]) / 2 for entrant, own in points.items()}


def _tie_breaks(
    plan: Plan, entrant: int, own: Sequence[_Meeting], points: Mapping[int, float], worth: Mapping[int, float]
) -> dict[TieBreak, float]:
    # In a Swiss, a round that wasn't played counts as one against an opponent with the entrant's own points.
    strengths = [
        worth[each.opponent]
        if each.opponent and (each.played or not plan.system.pairs_by_results)
        else points[entrant]
        for each in own
    ]
    terms = {
        TieBreak.HEAD_TO_HEAD: [
            each.points for each in own if each.opponent and points[each.opponent] == points[entrant]
        ],
        TieBreak.BUCHHOLZ: strengths,
        TieBreak.SONNEBORN_BERGER: [each.points * value for each, value in zip(own, strengths, strict=True)],
    }
    return {name: math.fsum(terms[name]) for name in plan.system.tie_breaks}


def _reach(plan: Plan, order: Sequence[int], slots: Sequence[Filled]) -> dict[int, float]:
    """Gives the round in which each entrant went out, and infinity for one that is still in."""
    reach = dict.fromkeys(order, math.inf)
    for each in slots:
        part, number, _ = each.slot.key
        if not each.loser or not each.winner:
            continue
        if part == Part.THIRD_PLACE:
            reach[each.winner] = number - 0.5
            continue
        first_loss = part == Part.WINNERS or (part == Part.GRAND_FINAL and each.loser == each.entrants[0])
        if not (first_loss and plan.system.has_losers_bracket):
            reach[each.loser] = number
            if plan.edition > 1 and each.fixture and each.loser in each.fixture.forfeiting:
                reach[each.loser] -= 0.25  # below those who played this round and lost
    for each in reversed(slots) if plan.edition > 1 else ():
        # Of two who both forfeited, one fills the next slot, but has got no further than the other.
        if each.winner and each.loser and each.fixture and each.winner in each.fixture.forfeiting:
            reach[each.winner] = min(reach[each.winner], reach[each.loser])
    return reach
