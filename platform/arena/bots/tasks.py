from django.db.models import QuerySet

from arena.bots.models import Check
from arena.bots.trust import barred_bots
from arena.jobs.hosts import languages_not_ready_on, live_hosts, missing_languages
from arena.jobs.models import Host


def checks_suited_to(host: Host, checks: QuerySet[Check]) -> QuerySet[Check]:
    """Selects the checks that this machine should take, and those that none can run, to reject them."""
    if for_others := set(languages_not_ready_on(host)):
        for_others -= set(missing_languages(live_hosts()))
    checks = checks.exclude(version__source__language__in=for_others)
    return checks.exclude(version__bot__in=barred_bots([host])).order_by("pk")
