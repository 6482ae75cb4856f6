"""Which matches a machine may take now. Each kind has its own room, so that none waits for another."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from arena.bots.trust import barred_bots
from arena.jobs.hosts import languages_beyond
from arena.jobs.models import Host
from arena.matches.models import Match, Participant

MOST_FRIENDLIES = 3
_MOST_FRIENDLIES_EACH = 2
_SLOW_MATCH = timedelta(seconds=15)


def relief_slots() -> int:
    """One more slot while a ladder match drags on, so that a slow bot holds up nobody even on one core."""
    running = Match.objects.filter(status=Match.Status.RUNNING, kind=Match.Kind.LADDER)
    return int(running.filter(created_at__lt=timezone.now() - _SLOW_MATCH).exists())


def in_languages_of(hosts: Sequence[Host]) -> Q:
    """The matches whose bots can all run on one of these machines."""
    condition = Q(pk__in=[])
    for beyond in {tuple(languages_beyond(host)) for host in hosts}:
        if not beyond:
            return Q()
        seats = Participant.objects.filter(match=OuterRef("pk"), version__source__language__in=beyond)
        condition |= Q(~Exists(seats))
    return condition


def playable_on(hosts: Sequence[Host]) -> QuerySet[Match]:
    return Match.objects.filter(in_languages_of(hosts)).exclude(participants__bot__in=barred_bots(hosts))


def matches_for(host: Host) -> QuerySet[Match]:
    """In the order in which to claim them."""
    running = list(
        Match.objects.filter(status=Match.Status.RUNNING, host=host.name).values_list("kind", "requested_by")
    )
    friendlies = Counter(user for kind, user in running if kind == Match.Kind.FRIENDLY)
    others = len(running) - friendlies.total() - relief_slots()
    has_room = Q(pk__in=[])
    if friendlies.total() < MOST_FRIENDLIES:
        served = [user for user, count in friendlies.items() if count >= _MOST_FRIENDLIES_EACH]
        has_room |= Q(kind=Match.Kind.FRIENDLY) & ~Q(requested_by__in=served)
    if others <= host.slots:  # a version's first match may use one slot more
        has_room |= Q(kind=Match.Kind.LADDER, priority=Match.Priority.SOMEONE_WAITS)
    if others < host.slots:
        has_room |= ~Q(kind=Match.Kind.FRIENDLY)
    return playable_on([host]).filter(has_room).order_by("priority", "id")
