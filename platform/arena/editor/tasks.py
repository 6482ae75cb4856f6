from django.db.models import QuerySet

from arena.editor.models import Run
from arena.editor.playing import play_run
from arena.jobs.hosts import languages_not_ready_on, live_hosts, missing_languages
from arena.jobs.kinds import JobKind
from arena.jobs.models import Host
from arena.jobs.tasks import declare


def _suited_to(host: Host, runs: QuerySet[Run]) -> QuerySet[Run]:
    """Leaves out other machines' languages. One that no machine has is taken, and its author told so."""
    if not host.sandboxed:
        runs = runs.filter(user__is_organiser=True) if host.unsafe else runs.none()
    if for_others := set(languages_not_ready_on(host)):
        for_others -= set(missing_languages(live_hosts()))
    return runs.exclude(language__in=for_others).order_by("pk")


RUNS = declare(
    JobKind(
        task="arena.play_run",
        jobs=Run.objects.all,
        suited_to=_suited_to,
        work=play_run,
        weight=8,
        beside_slots=lambda: 2,  # its author is watching, so it waits for no match
    )
)
