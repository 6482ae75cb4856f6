from arena.courses.closing import advance_closing_run
from arena.courses.models import ClosingRun
from arena.jobs.kinds import JobKind
from arena.jobs.tasks import declare
from arena.matches.models import Match
from arena.matches.playable import suited_to
from arena.matches.playing import play_match


def _advance_its_run(match: Match) -> None:
    for run in ClosingRun.objects.filter(batch=match.batch_id).select_related("league"):
        advance_closing_run(run)


CLOSING_MATCHES = declare(
    JobKind(
        task="arena.play_closing_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.CLOSING),
        suited_to=suited_to,
        work=play_match,
        afterwards=_advance_its_run,
        weight=2,
    )
)
