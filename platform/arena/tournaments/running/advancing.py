"""Moves tournaments on as far as they can go.

Each step is one short transaction under the tournament's lock, so any number of workers may call it at any
time, and a crash between two steps loses nothing. Pairings and ranks are computed between the steps.
"""

import contextlib
import logging
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from arena.matches.models import Match
from arena.matches.totals import count_revealed_results
from arena.storage.outages import is_outage
from arena.tournaments.models import Entry, Fixture, Meeting, Tournament, meetings_in
from arena.tournaments.running.ending import finish, publish, recall_matches
from arena.tournaments.running.playoff import undo_outdated_draw
from arena.tournaments.running.queueing import queue_length, queue_next_matches
from arena.tournaments.running.ranking import rank_if_due
from arena.tournaments.running.starting import start_if_due
from arena.tournaments.selectors.results import plain_fixtures
from arena.tournaments.services.locking import Outdated, Snapshot, lock, note_change
from arena.tournaments.services.notices import log, notify_owners
from arena.translation.phrases import phrase
from tablic.tournament import fixture as pure
from tablic.tournament.pairing import group_round, group_rounds, knockout
from tablic.tournament.standings import qualifiers, struck_out

logger = logging.getLogger(__name__)

_IS_UNRANKED = Q(size__gt=0, ranked_revision__lt=F("revision"))


def tournaments_due_at(now: datetime | Now) -> QuerySet[Tournament]:
    """Returns the tournaments that may have something to do."""
    has_come = Q(starts_at__lte=now) | Q(deadline__lte=now, entries_closed=False)
    due = Q(status__in=Tournament.LIVE) | Q(has_come, status=Tournament.Status.SCHEDULED)
    return Tournament.objects.filter(due | Q(needs_publishing=True) | _IS_UNRANKED)


def advance_tournaments() -> None:
    for tournament_id in tournaments_due_at(timezone.now()).order_by("pk").values_list("pk", flat=True):
        advance_tournament(tournament_id)
    count_revealed_results()


@contextlib.contextmanager
def failing_alone(tournament_id: int) -> Iterator[None]:
    """Logs one tournament's error instead of raising it, so that the others go on. An outage is raised."""
    try:
        yield
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("Tournament %s can't move on", tournament_id)


def advance_tournament(tournament_id: int) -> None:
    """Starts it, collects results, pairs, queues matches, finishes, ranks and publishes, as each is due.

    Call it outside any transaction.
    """
    row = Tournament.objects.select_related("league").filter(pk=tournament_id)
    # If someone else changes the tournament meanwhile, they or the next tick move it on.
    with failing_alone(tournament_id), contextlib.suppress(Outdated):
        tournament = row.get()
        if tournament.is_scheduled:
            start_if_due(Snapshot(tournament))
            tournament = row.get()
        if tournament.is_live:
            rounds = group_rounds(tournament.plan)
            while snapshot := _play_on(tournament_id, rounds):
                _pair(snapshot)
        if unranked := row.filter(_IS_UNRANKED).first():
            rank_if_due(unranked)
        if unpublished := row.filter(needs_publishing=True).first():
            publish(Snapshot(unpublished))


@transaction.atomic
def _play_on(tournament_id: int, rounds: int) -> Snapshot | None:
    """Collects results and queues matches, or gives a snapshot if pairings must be computed first."""
    tournament = lock(tournament_id)
    if not tournament.is_live:
        return None
    collect_results(tournament)
    absent = _absent(tournament)
    undo_outdated_draw(tournament, rounds)
    _forfeit(tournament, absent)
    if tournament.status == Tournament.Status.PAUSED:
        recall_matches(tournament.fixtures.all(), Match.Status.QUEUED)
        return None
    if _needs_pairing(tournament, rounds):
        return Snapshot(tournament)
    while _fill_bracket(tournament, rounds, absent):
        pass
    if tournament.fixtures.filter(decided_at=None).exists():
        queue_next_matches(tournament)
    else:
        finish(tournament)
    return None


def collect_results(tournament: Tournament) -> None:
    played = tournament.fixtures.filter(decided_at=None, match__status=Match.Status.FINISHED)
    for fixture in played.select_related("match"):
        assert fixture.match
        rows = fixture.match.participants.values_list("wins", "faults", "points")
        scores = [pure.Score(*row) for row in rows]
        if fixture.part == pure.Part.GROUP:
            fixture.decide(pure.group_outcome(scores))
        else:
            higher = fixture.plain.higher_seed(tournament.knockout_order)
            extended = fixture.match.extra_deals_played > 0
            fixture.decide(pure.knockout_outcome(scores, higher, extra_deals=extended))
        fixture.save()
        note_change(tournament)


def _absent(tournament: Tournament) -> set[int]:
    """Gives those who have left, after disqualifying the bots that the league has disqualified."""
    gone = tournament.entries.filter(~Q(state=Entry.State.ENTERED) | Q(bot__disqualified=True))
    entries = list(gone.exclude(seeding_rank=None).select_related("bot"))
    for entry in entries:
        if entry.bot.disqualified and entry.state != Entry.State.DISQUALIFIED:
            entry.put_out(Entry.State.DISQUALIFIED)
            text = phrase("%(bot)s is disqualified from the whole league.", bot=entry.name)
            log(tournament, text, entry.bot.disqualified_by, bot=entry.bot)
            notify_owners(tournament, [(entry.bot, text)], lasting=True)
    return {entry.seeding_rank for entry in entries if entry.seeding_rank}


def _forfeit(tournament: Tournament, absent: set[int]) -> None:
    for fixture in tournament.fixtures.filter(decided_at=None) if absent else ():
        if absent.intersection(fixture.entrants):
            recall_matches(Fixture.objects.filter(pk=fixture.pk), Match.Status.QUEUED, Match.Status.FAILED)
            fixture.decide(fixture.plain.forfeited_by(absent).outcome)
            fixture.save(update_fields=["places", "reason", "decided_at"])
            note_change(tournament)


def _needs_pairing(tournament: Tournament, rounds: int) -> bool:
    """Whether the group's next round, or the knockout's seeding, can be made now."""
    plan, undecided = tournament.plan, tournament.fixtures.filter(decided_at=None)
    if tournament.rounds_paired == rounds:
        return tournament.knockout_order is None and plan.knockout_size > 0 and not undecided.exists()
    if plan.system.pairs_by_results:
        return not undecided.exists()
    # Rounds that don't depend on each other overlap, and are paired as the queue needs them.
    return undecided.filter(match=None).count() < queue_length()


def _pair(snapshot: Snapshot) -> None:
    """Computes and stores the group's next round, or after its last the knockout's seeding."""
    plan, number = snapshot.tournament.plan, snapshot.tournament.rounds_paired + 1
    gone = snapshot.tournament.entries.exclude(state=Entry.State.ENTERED)
    absent = {entry.seeding_rank for entry in gone if entry.seeding_rank}
    if number > group_rounds(plan):
        order = qualifiers(plan, _group_so_far(snapshot.tournament), absent)
        with snapshot.locked() as tournament:
            tournament.knockout_order = order
            tournament.save(update_fields=["knockout_order"])
            note_change(tournament)
        return
    earlier = _group_so_far(snapshot.tournament) if plan.system.pairs_by_results else []
    fixtures = group_round(plan, number, earlier, absent)
    with snapshot.locked() as tournament:
        tournament.rounds_paired = number
        tournament.save(update_fields=["rounds_paired"])
        _store(tournament, fixtures, absent)


def _fill_bracket(tournament: Tournament, rounds: int, absent: set[int]) -> bool:
    """Stores the knockout's fixtures whose entrants have become known. False if there are none."""
    if tournament.knockout_order is None:
        return False
    stored = plain_fixtures(tournament.fixtures.filter(round__gt=rounds))
    known = {fixture.key for fixture in stored}
    slots = knockout(tournament.plan, tournament.knockout_order, stored)
    new = [slot.fixture for slot in slots if slot.fixture and slot.fixture.key not in known]
    _store(tournament, new, absent)
    return bool(new)


def _group_so_far(tournament: Tournament) -> list[pure.Fixture]:
    struck = tournament.entries.filter(state=Entry.State.DISQUALIFIED)
    return struck_out(
        plain_fixtures(tournament.fixtures.all()), {each.seeding_rank for each in struck if each.seeding_rank}
    )


def _store(tournament: Tournament, fixtures: Iterable[pure.Fixture], absent: Collection[int]) -> None:
    rows = []
    for each in fixtures:
        row = Fixture(
            tournament=tournament,
            part=each.part,
            round=each.round,
            number=each.number,
            entrants=each.entrants,
        )
        forfeits = each.outcome is None and any(entrant in absent for entrant in each.entrants)
        row.decide(each.forfeited_by(absent).outcome if forfeits else each.outcome)
        rows.append(row)
    if Fixture.objects.bulk_create(rows):
        Meeting.objects.bulk_create(meetings_in(tournament, rows))
        note_change(tournament)
