"""Advances tournaments: starts them, pairs them, ranks them and publishes their results.

Each step is one short transaction under the tournament's lock, so any number of workers may call it at any
time, and a crash between two steps loses nothing. Pairings and ranks are computed between the steps.
"""

import contextlib
from collections.abc import Sequence

from django.db.models import F, Q, QuerySet

from arena.jobs.steps import Moment, isolated
from arena.matches.batches import running as batches
from arena.matches.batches.planner import PlannedMatch, Planner
from arena.matches.models import Batch, Match
from arena.tournaments.models import Fixture, Tournament
from arena.tournaments.running import fixtures
from arena.tournaments.running.ending import finish, publish, recall_matches
from arena.tournaments.running.events import announce_round
from arena.tournaments.running.playoff import undo_outdated_draw
from arena.tournaments.running.queueing import next_fixtures, planned_matches
from arena.tournaments.running.ranking import rank_if_due
from arena.tournaments.running.starting import start_if_due
from arena.tournaments.selectors.estimate import waves
from arena.tournaments.services.locking import Outdated, Snapshot, lock, note_change
from tablic.tournament.pairing import group_rounds

_IS_UNRANKED = Q(size__gt=0, ranked_revision__lt=F("revision"))


def tournaments_due(now: Moment) -> QuerySet[Tournament]:
    """Finds the tournaments that may have something to do."""
    has_come = Q(starts_at__lte=now) | Q(deadline__lte=now, entries_closed=False)
    due = Q(status__in=Tournament.LIVE) | Q(has_come, status=Tournament.Status.SCHEDULED)
    return Tournament.objects.filter(due | Q(needs_publishing=True) | _IS_UNRANKED).order_by("pk")


def advance_tournament(tournament: Tournament) -> None:
    """Does whatever is due: starts it, queues matches, ranks and publishes. Call it outside transactions.

    If that fails, or someone else changes the tournament meanwhile, the next tick tries again.
    """
    row = Tournament.objects.select_related("league", "batch").filter(pk=tournament.pk)
    with isolated(f"tournament {tournament.pk}"), contextlib.suppress(Outdated):
        tournament = row.get()
        if tournament.is_scheduled:
            start_if_due(Snapshot(tournament))
            tournament = row.get()
        if tournament.is_live and tournament.batch:
            batches.advance(tournament.batch)
        else:
            _rank_and_publish(tournament)


def _rank_and_publish(tournament: Tournament) -> None:
    row = Tournament.objects.select_related("league").filter(pk=tournament.pk)
    if unranked := row.filter(_IS_UNRANKED).first():
        rank_if_due(unranked)
        announce_round(unranked)
    if unpublished := row.filter(needs_publishing=True).first():
        publish(Snapshot(unpublished))


class TournamentPlanner(Planner):
    """Plays a tournament's fixtures, and makes new ones from the results."""

    kind, weight, priority = Match.Kind.TOURNAMENT, 8, Match.Priority.SCHEDULED

    def __init__(self, batch: Batch) -> None:
        super().__init__(batch)
        self.tournament = Tournament.objects.select_related("league").get(batch=batch)
        self._rounds = group_rounds(self.tournament.plan)
        self._planned = sum(waves(self.tournament.plan))
        self._to_pair: Snapshot | None = None
        self._chosen: list[Fixture] = []

    def lock(self) -> bool:
        self.tournament, self._to_pair = lock(self.tournament.pk), None
        return True

    def read_results(self) -> None:
        tournament = self.tournament
        if not tournament.is_live:
            return
        fixtures.collect_results(tournament)
        absent = fixtures.absent_entrants(tournament)
        undo_outdated_draw(tournament, self._rounds)
        fixtures.forfeit_for_absent(tournament, absent)
        while fixtures.fill_bracket(tournament, self._rounds, absent):
            pass  # also in a pause, or a round that lacks a match would seem to be over
        if tournament.is_paused:
            recall_matches(tournament.fixtures.all(), Match.Status.QUEUED)
        elif fixtures.needs_pairing(tournament, self._rounds):
            self._to_pair = Snapshot(tournament)
        elif not tournament.fixtures.filter(decided_at=None).exists():
            finish(tournament)

    def next_matches(self, room: int) -> Sequence[PlannedMatch]:
        if self._to_pair or self.tournament.status != Tournament.Status.RUNNING:
            return []
        self._chosen = next_fixtures(self.tournament, room)
        return planned_matches(self.tournament, self._chosen)

    def note_queued(self, matches: Sequence[Match]) -> None:
        for fixture, match in zip(self._chosen, matches, strict=True):
            fixture.match = match
        Fixture.objects.bulk_update(self._chosen, ["match"])
        note_change(self.tournament)

    def matches_to_come(self) -> int:
        return max(self._planned - self.batch.matches.count(), 0) if self.tournament.is_live else 0

    def afterwards(self) -> bool:
        with contextlib.suppress(Outdated):
            if self._to_pair:
                fixtures.pair(self._to_pair)
                return True
            _rank_and_publish(self.tournament)
        return False

    @property
    def is_over(self) -> bool:
        return not self.tournament.is_live
