from django.db.models import Count, QuerySet

from arena.jobs.kinds import JobKind
from arena.jobs.models import Host
from arena.jobs.tasks import declare
from arena.matches.models import Match
from arena.matches.playable import suited_to
from arena.matches.playing import play_match

_MOST_FRIENDLIES_EACH = 2


def _of_people_with_room(host: Host, matches: QuerySet[Match]) -> QuerySet[Match]:
    taken = Match.objects.filter(status__in=Match.UNFINISHED, kind=Match.Kind.FRIENDLY, host=host.name)
    by_person = taken.exclude(pk__in=matches).order_by().values("requested_by").annotate(count=Count("pk"))
    served = by_person.filter(count__gte=_MOST_FRIENDLIES_EACH).values("requested_by")
    return suited_to(host, matches).exclude(requested_by__in=served)


FRIENDLY_MATCHES = declare(
    JobKind(
        task="arena.play_friendly_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.FRIENDLY),
        suited_to=_of_people_with_room,
        work=play_match,
        weight=8,
        beside_slots=lambda: 3,
        most_slots=lambda slots: 0,
    )
)
