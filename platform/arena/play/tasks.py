from django.db.models import QuerySet

from arena.jobs.kinds import JobKind
from arena.jobs.models import Host
from arena.jobs.tasks import declare
from arena.play.dealer import deal, playable_on
from arena.play.models import DealerJob, HumanGame


def _suited_to(host: Host, jobs: QuerySet[DealerJob]) -> QuerySet[DealerJob]:
    for_others = HumanGame.objects.filter(dealer__in=jobs).exclude(pk__in=playable_on(host))
    return jobs.exclude(pk__in=for_others.values("dealer")).order_by("pk")


DEALERS = declare(
    JobKind(
        task="arena.deal",
        jobs=DealerJob.objects.all,
        suited_to=_suited_to,
        work=deal,
        weight=100,
        beside_slots=lambda: 1,
        most_slots=lambda slots: 0,
    )
)
