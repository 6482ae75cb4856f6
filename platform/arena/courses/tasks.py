from dataclasses import replace

from arena.celery import app
from arena.courses.closing_runs.running import advance_closing_run
from arena.courses.milestones.grading import grade_due_results
from arena.courses.milestones.trials import advance_trial
from arena.courses.models import ClosingRun, Comparison, Trial
from arena.courses.roster.invitations import send_links
from arena.courses.similarity.report import make_report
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


def _advance_its_trial(match: Match) -> None:
    for trial in Trial.objects.filter(matches__match=match).select_related("milestone"):
        advance_trial(trial)
        if trial.deals_id:
            grade_due_results(trial.milestone)


MILESTONE_MATCHES = declare(
    JobKind(
        task="arena.play_milestone_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.MILESTONE),
        suited_to=suited_to,
        work=play_match,
        afterwards=_advance_its_trial,
        weight=4,
    )
)
PRACTICE_MATCHES = declare(
    replace(
        MILESTONE_MATCHES,
        task="arena.play_practice_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.PRACTICE),
        weight=3,
    )
)
COMPARISONS = declare(
    JobKind(
        task="arena.compare_sources",
        jobs=Comparison.objects.all,
        work=make_report,
        weight=2,
        most_slots=lambda slots: 1,
    )
)

app.task(name="arena.send_personal_links")(send_links)
