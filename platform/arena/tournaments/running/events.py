"""A tournament's events. They are read from its public results, so none gives a hidden one away."""

import math
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from arena.leagues.events import Event, EventKind, Placing, emit, is_wanted
from arena.tournaments import phrases
from arena.tournaments.models import Entry, Horizon, Tournament
from arena.tournaments.selectors.pairings import pairings
from arena.tournaments.selectors.results import Results
from arena.tournaments.services.locking import lock
from arena.translation.phrases import Phrase
from tablic.tournament.pairing import group_rounds

STARTED = EventKind("tournament.started", _("A tournament has started"))
ROUND_FINISHED = EventKind("tournament.round_finished", _("A tournament's round is over"))
FINISHED = EventKind("tournament.finished", _("A tournament's result"))

MAX_ANNOUNCED_ROUNDS = 20
"""Of a group. A longer one announces only every second round, or every third, and so on."""

_LEADERS, _MAX_MATCHES_LISTED = 3, 8


def announce_start(tournament: Tournament) -> None:
    text = phrases.TOURNAMENT_STARTED(field=tournament.size)
    emit(_event(tournament, STARTED, text, {"entrants": tournament.size}))


def announce_round(tournament: Tournament) -> None:
    """Announces the latest round that is over and public. The final result stands for the last one."""
    if not (tournament.is_live or (tournament.is_finished and tournament.hidden)):
        return
    if not is_wanted(tournament.league, ROUND_FINISHED):
        return
    number = _last_round_to_announce(tournament)
    if number <= tournament.announced_rounds:
        return
    event = _round_event(tournament, number)
    with transaction.atomic():
        lock(tournament.pk)
        if Tournament.objects.filter(pk=tournament.pk, announced_rounds__lt=number).update(
            announced_rounds=number
        ):
            emit(event)


def _last_round_to_announce(tournament: Tournament) -> int:
    undecided = tournament.fixtures.filter(decided_at=None).order_by("round")
    paired = tournament.fixtures.order_by("-round").values_list("round", flat=True).first() or 0
    number = (undecided.values_list("round", flat=True).first() or paired + 1) - 1
    number = min(
        number, tournament.revealed_rounds if tournament.hidden else number, Results(tournament).rounds - 1
    )
    in_group = group_rounds(tournament.plan)
    return number - number % math.ceil(in_group / MAX_ANNOUNCED_ROUNDS) if 0 < number < in_group else number


def _round_event(tournament: Tournament, number: int) -> Event:
    results = Results(tournament, horizon=Horizon(number), exact=True)
    text = phrases.ROUND_OVER(number=number)
    if number > group_rounds(results.plan):
        return _event(tournament, ROUND_FINISHED, text, {"round": number}, details=_matches(results, number))
    leaders = [_placing(row.entry, row.standing.rank, row.standing.points) for row in results.top(_LEADERS)]
    return _event(tournament, ROUND_FINISHED, text, {"round": number}, podium=leaders)


def _matches(results: Results, number: int) -> list[Phrase]:
    lines = []
    for pairing in pairings(results, [number]):
        winner, *others = sorted(pairing.sides, key=lambda side: not side.has_won)
        if others and winner.has_won:
            names = {"winner": winner.entry.name, "loser": others[0].entry.name}
            phrase = phrases.WALKOVER if winner.wins is None else phrases.MATCH_WON
            lines.append(phrase(**names, wins=winner.wins, losses=others[0].wins))
    if more := len(lines[_MAX_MATCHES_LISTED:]):
        return [*lines[:_MAX_MATCHES_LISTED], phrases.MORE_MATCHES(number=more)]
    return lines


def result_event(results: Results, *, is_correction: bool) -> Event:
    """Makes the event of a final result, with its podium and the best of each category."""
    has_points = not results.tournament.has_knockout  # there they don't decide the places
    winners = [(row, row.standing.rank, "") for row in results.podium]
    winners += [(row, 1, category.name) for category in results.categories for row in category.best]
    podium = [
        _placing(row.entry, rank, row.standing.points if has_points else None, category)
        for row, rank, category in winners
    ]
    text = phrases.RESULT_CORRECTED() if is_correction else phrases.FINAL_RESULT()
    return _event(results.tournament, FINISHED, text, {"corrected": is_correction}, podium=podium)


def leading_three(results: Results) -> list[Placing]:
    """Gives the podium, or until the end the leaders of a group. There are none before the first result."""
    tournament = results.tournament
    if not (results.is_final or tournament.system.has_group) or tournament.why_cancelled:
        return []
    rows = [row for row in results.top(_LEADERS) if results.is_final or row.standing.points][:_LEADERS]
    has_points = not results.knockout_order
    return [_placing(entry, each.rank, each.points if has_points else None) for entry, each in rows]


def _placing(entry: Entry, rank: int, score: float | None, category: str = "") -> Placing:
    return Placing(
        rank, entry.name, score, entry.owner.username if entry.owner else "", entry.bot_id, category
    )


def _event(
    tournament: Tournament,
    kind: EventKind,
    text: Phrase,
    data: dict[str, Any],
    *,
    podium: Sequence[Placing] = (),
    details: Sequence[Phrase] = (),
) -> Event:
    return Event(
        kind=kind,
        league=tournament.league,
        title=tournament.name,
        path=tournament.get_absolute_url(),
        text=text,
        details=details,
        podium=podium,
        data={"tournament": tournament.pk, **data},
        zone=tournament.zone,
    )
