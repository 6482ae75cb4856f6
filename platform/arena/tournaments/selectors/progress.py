"""How far along a tournament is, and when it should end."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from arena.matches.batches.progress import time_to_play
from arena.tournaments.models import Tournament
from arena.tournaments.running.queueing import opens_at
from arena.tournaments.selectors.estimate import waves
from tablic.tournament.fixture import Reason
from tablic.tournament.pairing import all_rounds


class TournamentProgress(NamedTuple):
    decided: int
    matches: int
    """The planned total. It omits a replayed grand final, which would reveal who won the first."""
    expected_end: datetime | None
    """None unless it is running."""


def progress(tournament: Tournament) -> TournamentProgress | None:
    """Counts the decided matches and estimates the end. Returns None before the start."""
    if not tournament.size:
        return None
    planned = waves(tournament.plan)
    played = tournament.fixtures.filter(reason__in=[each for each in Reason if each != Reason.BYE])
    decided = sum(planned) if tournament.is_finished else min(played.count(), sum(planned))
    is_running = tournament.status == Tournament.Status.RUNNING
    return TournamentProgress(
        decided, sum(planned), _expected_end(tournament, decided) if is_running else None
    )


def _expected_end(tournament: Tournament, decided: int) -> datetime:
    """Estimates the end from the remaining matches, the recent pace and the waits between rounds."""
    assert tournament.batch
    now, waves_left = timezone.now(), []
    for matches in waves(tournament.plan):
        waves_left.append(max(matches - decided, 0))
        decided = max(decided - matches, 0)
    playing = time_to_play(tournament.batch, waves_left)
    if not (tournament.round_gap or tournament.round_times):
        return now + playing
    current = first_undecided_round(tournament) or 1
    rounds = range(current + 1, all_rounds(tournament.plan) + 1)
    a_round, times = playing / (len(rounds) + 1), dict(enumerate(tournament.later_round_times, 2))
    end = max(now, opens_at(tournament, current) or now) + a_round
    for number in rounds:
        end = max(end + timedelta(minutes=tournament.round_gap), times.get(number, end)) + a_round
    return end


def first_undecided_round(tournament: Tournament) -> int | None:
    undecided = tournament.fixtures.filter(decided_at=None).order_by()
    return min(undecided.values_list("round", flat=True), default=None)
