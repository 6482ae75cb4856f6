"""How far along a tournament is, and when it should end."""

import math
from datetime import datetime, timedelta
from statistics import fmean
from typing import NamedTuple

from django.utils import timezone

from arena.bots.models import Bot
from arena.jobs.hosts import live_hosts
from arena.tournaments.models import Tournament
from arena.tournaments.running.queueing import opens_at
from arena.tournaments.selectors.estimate import seconds_a_game, waves
from tablic.tournament.fixture import Reason
from tablic.tournament.pairing import all_rounds

_RECENT = 20


class Progress(NamedTuple):
    decided: int
    matches: int
    """Without a grand final's reset, which would tell who has won the grand final."""
    expected_end: datetime | None
    """None unless it is running."""


def progress(tournament: Tournament) -> Progress | None:
    """Gives None before the start."""
    if not tournament.size:
        return None
    planned = waves(tournament.plan)
    played = tournament.fixtures.filter(reason__in=[each for each in Reason if each != Reason.BYE])
    decided = sum(planned) if tournament.is_finished else min(played.count(), sum(planned))
    is_running = tournament.status == Tournament.Status.RUNNING
    return Progress(decided, sum(planned), _expected_end(tournament, decided) if is_running else None)


def _expected_end(tournament: Tournament, decided: int) -> datetime:
    """Adds the matches that are left, at the pace of the last ones, to the waits between rounds."""
    slots, now, turns = sum(host.slots for host in live_hosts()) or 1, timezone.now(), 0
    for matches in waves(tournament.plan):
        turns += math.ceil(max(matches - decided, 0) / slots)
        decided = max(decided - matches, 0)
    playing = max(turns, 1) * _a_match(tournament)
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


def _a_match(tournament: Tournament) -> timedelta:
    latest = tournament.fixtures.filter(decided_at__isnull=False).order_by("-decided_at")
    spans = latest.values_list("match__started_at", "match__ended_at")[:_RECENT]
    if seconds := [(end - start).total_seconds() for start, end in spans if start and end]:
        return timedelta(seconds=fmean(seconds))
    bots = Bot.objects.filter(entries__tournament=tournament)
    games = tournament.deals * len(tournament.league.seating.legs())
    return timedelta(seconds=games * seconds_a_game(tournament, bots))
