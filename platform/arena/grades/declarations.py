from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import ACCOUNT_DELETED, ACCOUNT_LOCKS, EXPORTED_TABLES, ExportedTable
from arena.bots.freezing import EXTENSIONS
from arena.bots.personal_data import SOURCE_IS_NEEDED, own_bots
from arena.bots.source_archive import SNAPSHOTS, RecordedBots
from arena.bots.staff_views import DISQUALIFICATION_EFFECTS
from arena.grades import attention, league_acts
from arena.grades.calendar import deadlines
from arena.grades.changes import note_grades_changed
from arena.grades.closing_runs.owners import bots_in_run
from arena.grades.closing_runs.running import ClosingRunPlanner
from arena.grades.deleted_accounts import (
    is_needed_for_grades,
    keep_grades_of,
    lock_milestones_of,
    take_over_grades,
)
from arena.grades.gradebook.awards import columns_to_settle, settle_column
from arena.grades.marks.giving import move_marks
from arena.grades.marks.selectors import published_marks_of
from arena.grades.milestones import grading
from arena.grades.milestones.planning import DEFAULT_GAMES
from arena.grades.milestones.practice import PracticePlanner
from arena.grades.milestones.submissions import has_running_extension
from arena.grades.models import Attempt, Award, Grade, Mark, Milestone, MilestoneTrial, Pin, Result
from arena.jobs.steps import STEPS, Step
from arena.leagues.access import staffed_leagues, visible_leagues
from arena.leagues.attention import NEEDS_ATTENTION
from arena.leagues.calendar import CALENDAR_EVENTS
from arena.leagues.deadlines import declare_deadlines
from arena.leagues.locking import CONTENT_LOCKS, lock_rows
from arena.leagues.managing.archiving import BEFORE_ARCHIVING
from arena.leagues.managing.copying import COPIERS
from arena.leagues.members import PLAYER_RETURNED
from arena.leagues.navigation import MANAGE_PAGES, TABS, ManagePage, Section, Tab
from arena.matches.batches.running import declare_batches
from arena.matches.forecasts import WORKLOADS, Workload
from arena.roster.linking import ACCOUNT_REPLACED, CLASS_LIST_CHANGED, STUDENT_MOVED
from arena.similarity.report import COUNTED_VERSIONS

declare_batches(ClosingRunPlanner)
declare_batches(grading.GradedTrialPlanner)
declare_batches(PracticePlanner)
STEPS.add(Step(grading.advance_milestones, due=grading.milestones_due))
STEPS.add(Step.for_each(columns_to_settle, settle_column, can_wait=True))
EXTENSIONS.add(has_running_extension)
PLAYER_RETURNED.add(grading.grade_what_was_missed)
ACCOUNT_REPLACED.add(take_over_grades)
STUDENT_MOVED.add(move_marks)
CLASS_LIST_CHANGED.add(note_grades_changed)
CALENDAR_EVENTS.add(deadlines)
declare_deadlines("milestone", Milestone.objects.all, "due_at")

_MILESTONE_PAGES = ("milestone", "new-milestone", "edit-milestone", "milestone-student")
TABS.add(Tab("course", _("Course"), 20, lambda page: page["league"].is_course, _MILESTONE_PAGES))
MANAGE_PAGES.add(ManagePage("course", _("Milestones"), 20, subpages=_MILESTONE_PAGES, section=Section.COURSE))
MANAGE_PAGES.add(
    ManagePage("closing-runs", _("Closing runs"), 30, subpages=("closing-run",), section=Section.COURSE)
)
MANAGE_PAGES.add(
    ManagePage("gradebook", _("Gradebook"), 40, subpages=("marks", "marks-preview"), section=Section.COURSE)
)
NEEDS_ATTENTION.add(attention.concerns)

CONTENT_LOCKS.add(lambda league: lock_rows(league.milestones.all()))
BEFORE_ARCHIVING.add(league_acts.require_all_graded)
COPIERS.add(league_acts.copy_milestones_and_columns)
DISQUALIFICATION_EFFECTS.add(league_acts.effects_of_disqualification)
SNAPSHOTS.add(RecordedBots("closing_run", "The versions and owners in this run.", bots_in_run))
COUNTED_VERSIONS.add(
    lambda leagues: Attempt.objects.filter(result__milestone__league__in=leagues).values("version")
)
COUNTED_VERSIONS.add(lambda leagues: Grade.objects.filter(run__league__in=leagues).values("version"))

ACCOUNT_LOCKS.add(lock_milestones_of)
ACCOUNT_DELETED.add(keep_grades_of)
SOURCE_IS_NEEDED.add(is_needed_for_grades)

EXPORTED_TABLES.add(
    ExportedTable(
        "courses.result.user",
        "milestone_id extended_to status earned days_late override override_reason",
        lambda user: Result.objects.filter(user=user, milestone__league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "courses.trial.practised_by",
        "milestone_id version_id created_at played wins",
        lambda user: MilestoneTrial.objects.filter(practised_by=user, version__bot__in=own_bots(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "courses.pin.by",
        "milestone_id bot_id version_id at until",
        lambda user: Pin.objects.filter(by=user, milestone__league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "courses.award.user",
        "column_id place points",
        lambda user: Award.objects.filter(user=user, column__league__in=visible_leagues(user)),
    )
)

EXPORTED_TABLES.add(ExportedTable("courses.mark.user", "column_id points comment", published_marks_of))
EXPORTED_TABLES.add(
    ExportedTable(
        "courses.mark.given_by",
        "column_id",
        lambda user: Mark.objects.filter(given_by=user, column__league__in=staffed_leagues(user)),
    )
)
WORKLOADS.add(
    Workload(_("Grading a milestone, at most"), lambda people, seating: DEFAULT_GAMES, timedelta(hours=24))
)
