"""Which matches a machine can play."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from arena.bots.trust import barred_bots
from arena.jobs.hosts import languages_not_ready_on
from arena.jobs.models import Host
from arena.matches.models import Match, Participant


def in_languages_of(hosts: Sequence[Host]) -> Q:
    """Selects the matches whose bots can all run on one of these machines."""
    condition = Q(pk__in=[])
    for lacking in {tuple(languages_not_ready_on(host)) for host in hosts}:
        if not lacking:
            return Q()
        seats = Participant.objects.filter(match=OuterRef("pk"), version__source__language__in=lacking)
        condition |= Q(~Exists(seats))
    return condition


def playable_on(hosts: Sequence[Host]) -> QuerySet[Match]:
    return Match.objects.filter(in_languages_of(hosts)).exclude(participants__bot__in=barred_bots(hosts))


def suited_to(host: Host, matches: QuerySet[Match]) -> QuerySet[Match]:
    return (matches & playable_on([host])).order_by("pk")
