from django.db.models import Count, QuerySet

from arena.jobs.models import Host
from arena.matches.models import Match
from arena.matches.playable import suited_to

_MAX_FRIENDLIES_EACH = 2


def friendlies_suited_to(host: Host, matches: QuerySet[Match]) -> QuerySet[Match]:
    taken = Match.objects.filter(status__in=Match.UNFINISHED, kind=Match.Kind.FRIENDLY, host=host.name)
    by_person = taken.exclude(pk__in=matches).order_by().values("requested_by").annotate(count=Count("pk"))
    served = by_person.filter(count__gte=_MAX_FRIENDLIES_EACH).values("requested_by")
    return suited_to(host, matches).exclude(requested_by__in=served)
