from arena.bots.freezing import EXTENSIONS
from arena.courses.calendar import deadlines
from arena.courses.closing_runs.running import ClosingRunPlanner
from arena.courses.deleted_accounts import take_over_grades
from arena.courses.gradebook.awards import columns_to_settle, settle_column
from arena.courses.milestones import grading
from arena.courses.milestones.practice import PracticePlanner
from arena.courses.milestones.submissions import has_running_extension
from arena.courses.models import Comparison
from arena.courses.roster.invitations import links_to_mail, send_links
from arena.courses.roster.linking import ACCOUNT_REPLACED
from arena.courses.similarity.report import make_report
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.calendar import CALENDAR_EVENTS
from arena.leagues.members import PLAYER_RETURNED
from arena.matches.batches.running import declare_batches

declare_batches(ClosingRunPlanner)
declare_batches(grading.GradedTrialPlanner)
declare_batches(PracticePlanner)
COMPARISONS = declare_jobs(
    JobKind(
        task="arena.compare_sources",
        jobs=Comparison.objects.all,
        work=make_report,
        weight=2,
        most_slots=lambda slots: 1,
    )
)
STEPS.add(Step(grading.advance_milestones, due=grading.milestones_due))
STEPS.add(Step.for_each(columns_to_settle, settle_column, can_wait=True))
STEPS.add(Step(send_links, Pace.MAIL, due=links_to_mail))
EXTENSIONS.add(has_running_extension)
PLAYER_RETURNED.add(grading.grade_what_was_missed)
ACCOUNT_REPLACED.add(take_over_grades)
CALENDAR_EVENTS.add(deadlines)
