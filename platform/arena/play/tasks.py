"""Which dealer jobs a worker may take."""

from django.db.models import QuerySet

from arena.jobs.models import Host
from arena.play.dealer import playable_on
from arena.play.models import DealerJob, HumanGame


def dealers_suited_to(host: Host, jobs: QuerySet[DealerJob]) -> QuerySet[DealerJob]:
    for_others = HumanGame.objects.filter(dealer__in=jobs).exclude(pk__in=playable_on(host))
    return jobs.exclude(pk__in=for_others.values("dealer")).order_by("pk")
