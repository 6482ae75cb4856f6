from django.db.models import QuerySet

from arena.bots.checking import run_check
from arena.bots.models import Check
from arena.bots.trust import barred_bots
from arena.jobs.hosts import languages_not_ready_on, live_hosts, missing_languages
from arena.jobs.kinds import JobKind
from arena.jobs.models import Host
from arena.jobs.tasks import declare


def _suited_to(host: Host, checks: QuerySet[Check]) -> QuerySet[Check]:
    """Leaves out those in other machines' languages. One that no machine can run is taken, and rejected."""
    if for_others := set(languages_not_ready_on(host)):
        for_others -= set(missing_languages(live_hosts()))
    checks = checks.exclude(version__source__language__in=for_others)
    return checks.exclude(version__bot__in=barred_bots([host])).order_by("pk")


CHECKS = declare(
    JobKind(
        task="arena.check_version",
        jobs=Check.objects.all,
        suited_to=_suited_to,
        work=run_check,
        weight=3,
        beside_slots=lambda: 1,
        most_slots=lambda slots: slots // 2,  # a check may take minutes, and a tournament can't wait for it
    )
)
