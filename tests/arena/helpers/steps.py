"""Runs single periodic steps, for tests that a whole tick would disturb with ladder matches."""

from django.utils import timezone

from arena.grades.gradebook import awards
from arena.grades.milestones import grading
from arena.jobs.steps import Step
from arena.ladder import starting
from arena.matches import totals
from arena.matches.batches import running as batches
from arena.matches.models import Batch
from arena.stage import unattended
from arena.tournaments.running import advancing, blockages

add_house_bots_to_new_leagues = Step.for_each(starting.leagues_without_a_ladder, starting.start_ladder).run
advance_batches = Step.for_each(batches.batches_due, batches.advance).run
report_blockages = Step.for_each(blockages.tournaments_that_may_be_blocked, blockages.report_blockage).run
settle_columns = Step.for_each(awards.columns_to_settle, awards.settle_column).run
step_unattended_stages = Step.for_each(unattended.stages_due, unattended.step_unattended_stage).run


def advance_tournaments():
    Step.for_each(advancing.tournaments_due, advancing.advance_tournament).run()
    Step.for_each(totals.revealed_results, totals.count_revealed_result).run()


def advance_milestones():
    advance_batches()
    grading.advance_milestones()


def advance_closing_runs():
    """Looks at them at once, as the tick would within a minute."""
    Batch.objects.filter(kind="closing").exclude(wake_at=None).update(wake_at=timezone.now())
    advance_batches()
