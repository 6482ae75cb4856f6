"""Moves every tournament on as far as it can go.

Each step reads the database and writes it in one transaction under the tournament's lock, so any number of
workers may call it at any time, and a crash between two calls loses nothing.
"""

import logging
from collections.abc import Collection, Iterable

from django.db import DatabaseError, transaction
from django.db.models import Q
from django.utils import timezone

from arena.languages.phrases import phrase
from arena.matches.models import Match
from arena.matches.totals import count_revealed_results
from arena.tournaments.access import lock
from arena.tournaments.dispatch import dispatch, queue_length
from arena.tournaments.ending import finish, recall_matches
from arena.tournaments.models import Entry, Fixture, Tournament
from arena.tournaments.results import plain_fixtures
from arena.tournaments.starting import start_if_due
from arena.tournaments.telling import log
from tablic.tournament import fixture as pure
from tablic.tournament.draw import group_round, group_rounds, knockout
from tablic.tournament.plan import Format
from tablic.tournament.standings import qualifiers, struck_out

logger = logging.getLogger(__name__)


def advance_tournaments() -> None:
    now = timezone.now()
    due = Q(starts_at__lte=now) | Q(deadline__lte=now, entries_closed=False)
    active = Q(status__in=Tournament.LIVE) | (Q(status=Tournament.Status.SCHEDULED) & due)
    for tournament_id in Tournament.objects.filter(active).order_by("pk").values_list("pk", flat=True):
        try:
            with transaction.atomic():
                advance(lock(tournament_id))
        except DatabaseError:
            raise
        except Exception:  # the others, and the ladder, must go on
            logger.exception("Tournament %s can't move on", tournament_id)
    count_revealed_results()


def advance(tournament: Tournament) -> None:
    """For a locked tournament."""
    if tournament.is_scheduled:
        start_if_due(tournament)
    if not tournament.is_live:
        return
    collect_results(tournament)
    absent = _absent(tournament)
    _forfeit(tournament, absent)
    if tournament.status == Tournament.Status.PAUSED:
        recall_matches(tournament.fixtures.all(), Match.Status.QUEUED)
        return
    while _draw(tournament, absent):
        pass
    if tournament.fixtures.filter(decided_at=None).exists():
        dispatch(tournament)
    else:
        finish(tournament)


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


def _absent(tournament: Tournament) -> set[int]:
    """A bot that the league disqualifies is disqualified here too."""
    gone = tournament.entries.filter(~Q(state=Entry.State.ENTERED) | Q(bot__disqualified=True))
    entries = list(gone.exclude(seed=None).select_related("bot"))
    for entry in entries:
        if entry.bot.disqualified and entry.state != Entry.State.DISQUALIFIED:
            entry.put_out(Entry.State.DISQUALIFIED)
            log(tournament, phrase("%(bot)s is disqualified from the whole league.", bot=entry.bot.name))
    return {entry.seed for entry in entries if entry.seed}


def _forfeit(tournament: Tournament, absent: set[int]) -> None:
    for fixture in tournament.fixtures.filter(decided_at=None) if absent else ():
        if absent.intersection(fixture.entrants):
            recall_matches(Fixture.objects.filter(pk=fixture.pk), Match.Status.QUEUED, Match.Status.FAILED)
            fixture.decide(fixture.plain.forfeited_by(absent).outcome)
            fixture.save(update_fields=["places", "reason", "decided_at"])


def _draw(tournament: Tournament, absent: set[int]) -> bool:
    """Stores the next fixtures. False if none can be drawn yet."""
    plan, undecided = tournament.plan, tournament.fixtures.filter(decided_at=None)
    if tournament.rounds_drawn < group_rounds(plan):
        # A round robin's rounds don't depend on each other, so they overlap, and are drawn as needed.
        is_swiss = plan.format == Format.SWISS
        if undecided.exists() if is_swiss else undecided.filter(match=None).count() >= queue_length():
            return False
        tournament.rounds_drawn += 1
        tournament.save(update_fields=["rounds_drawn"])
        earlier = _group_so_far(tournament) if is_swiss else []
        _store(tournament, group_round(plan, tournament.rounds_drawn, earlier, absent), absent)
        return True
    if tournament.knockout_order is None:
        if not plan.knockout_size or undecided.exists():
            return False
        tournament.knockout_order = qualifiers(plan, _group_so_far(tournament), absent)
        tournament.save(update_fields=["knockout_order"])
    stored = plain_fixtures(tournament.fixtures.filter(round__gt=group_rounds(plan)))
    known = {fixture.key for fixture in stored}
    slots = knockout(plan, tournament.knockout_order, stored)
    new = [slot.fixture for slot in slots if slot.fixture and slot.fixture.key not in known]
    _store(tournament, new, absent)
    return bool(new)


def _group_so_far(tournament: Tournament) -> list[pure.Fixture]:
    struck = tournament.entries.filter(state=Entry.State.DISQUALIFIED)
    return struck_out(plain_fixtures(tournament.fixtures.all()), {each.seed for each in struck if each.seed})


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
        forfeits = each.outcome is None and any(seed in absent for seed in each.entrants)
        row.decide(each.forfeited_by(absent).outcome if forfeits else each.outcome)
        rows.append(row)
    Fixture.objects.bulk_create(rows)
