"""What keeps a tournament from going on, and telling its organisers."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.jobs.models import Host
from arena.jobs.steps import Moment
from arena.matches.models import Match
from arena.matches.playable import playable_on
from arena.tournaments import phrases
from arena.tournaments.models import Tournament
from arena.tournaments.selectors.receipts import receipts
from arena.tournaments.services.notices import notify_organisers
from arena.translation.phrases import Phrase

TIMEOUT = timedelta(minutes=10)


def stuck_matches(tournament: Tournament) -> QuerySet[Match]:
    """Finds its matches that failed, or that no worker has been able to play for ten minutes."""
    since = timezone.now() - TIMEOUT
    awaited = Match.objects.filter(pk__in=tournament.fixtures.filter(decided_at=None).values("match"))
    playable = playable_on(list(Host.objects.filter(seen_at__gt=since))).filter(pk__in=awaited.values("pk"))
    unplayable = Q(status=Match.Status.QUEUED, not_before__lt=since) & ~Q(pk__in=playable.values("pk"))
    return awaited.filter(Q(status=Match.Status.FAILED) | unplayable).order_by("pk")


def blockages(tournament: Tournament) -> list[Phrase]:
    """Says what blocks the tournament. It names no bot, so it gives no hidden result away."""
    since = timezone.now() - TIMEOUT
    if not (tournament.is_live or (tournament.is_scheduled and tournament.expected_start < since)):
        return []
    found = []
    statuses = list(stuck_matches(tournament).values_list("status", flat=True))
    if failed := statuses.count(Match.Status.FAILED):
        found.append(
            phrases.MATCHES_FAILED(
                count=failed,
            )
        )
    if not Host.objects.filter(seen_at__gt=since).exists():
        found.append(phrases.NO_WORKER())
    elif len(statuses) > failed:
        found.append(phrases.NO_SUITABLE_WORKER())
    elif tournament.is_scheduled and checks_awaited(tournament):
        found.append(phrases.START_WAITS_FOR_CHECK())
    return found


def checks_awaited(tournament: Tournament) -> int:
    found = receipts(list(tournament.entries.select_related("bot")))
    return sum(receipt.is_being_checked for receipt in found.values())


def tournaments_that_may_be_blocked(now: Moment) -> QuerySet[Tournament]:
    overdue = Q(status=Tournament.Status.SCHEDULED, starts_at__lt=now - TIMEOUT)
    return Tournament.objects.filter(Q(status__in=Tournament.LIVE) | overdue)


def report_blockage(tournament: Tournament) -> None:
    """Notifies the organisers once of each blockage."""
    found = blockages(tournament)
    if bool(found) != tournament.warned:
        with transaction.atomic():
            row = Tournament.objects.filter(pk=tournament.pk, warned=tournament.warned)
            if row.update(warned=bool(found)) and found:
                notify_organisers(tournament, phrases.TOURNAMENT_BLOCKED(why=found[0]))
