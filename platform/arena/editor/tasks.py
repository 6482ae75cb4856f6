"""Which runs a worker may take."""

from django.db.models import QuerySet

from arena.editor.models import Run
from arena.jobs.hosts import languages_not_ready_on, live_hosts, missing_languages
from arena.jobs.models import Host


def runs_suited_to(host: Host, runs: QuerySet[Run]) -> QuerySet[Run]:
    """Picks the runs that this worker can play.

    A run in a language that no worker has is picked too, so that its author gets an error.
    """
    if not host.sandboxed:
        runs = runs.filter(user__is_organiser=True) if host.unsafe else runs.none()
    if for_others := set(languages_not_ready_on(host)):
        for_others -= set(missing_languages(live_hosts()))
    return runs.exclude(language__in=for_others).order_by("pk")
