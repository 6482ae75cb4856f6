from django.db.models import Prefetch, QuerySet

from arena.matches.models import Match, Participant


def matches_with_bots() -> QuerySet[Match]:
    participants = Participant.objects.select_related("version__bot__owner", "version__bot__league")
    return Match.objects.select_related("league").prefetch_related(Prefetch("participants", participants))


def matches_of(bot_id: int) -> QuerySet[Match]:
    return matches_with_bots().filter(pk__in=Participant.objects.filter(version__bot=bot_id).values("match"))
