"""Plays a version against a milestone's opponent, a few matches at a time, until the outcome is certain."""

import hashlib
import math
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from arena.bots.models import Version
from arena.courses.milestones.locking import lock
from arena.courses.models import Milestone, Result, Trial, TrialMatch
from arena.jobs import life_cycle
from arena.jobs.broker import dispatch_soon
from arena.jobs.steps import isolated
from arena.matches.models import Match, Participant
from arena.matches.queueing import queue_matches

RETRY_PAUSE = timedelta(minutes=1)
"""What the machine failed at for good is tried again after this, for as long as a grade waits for it."""
_MOST_WAITING = 2
_MENDED_AT_A_TIME = 100


def match_seed(seed: str, number: int) -> str:
    return hashlib.sha256(f"{seed}/{number}".encode()).hexdigest()


def graded_trial(milestone: Milestone, version: Version) -> Trial:
    """Finds or starts this program's trial on the current deals. The caller holds the milestone's lock."""
    deals = milestone.current_deals
    terms = {"seed": deals.seed, "version": version, "opponent": milestone.opponent_version}
    trial, is_new = milestone.trials.get_or_create(
        deals=deals, digest=version.source_id, defaults=terms | {"games": milestone.games}
    )
    if is_new:
        step(milestone, trial)
    return trial


@transaction.atomic
def advance_trial(trial: Trial) -> None:
    milestone = lock(trial.milestone_id)
    if milestone and (current := milestone.trials.filter(pk=trial.pk, ended_at=None).first()):
        step(milestone, current)


def step(milestone: Milestone, trial: Trial) -> None:
    """Adds up the finished matches, and ends the trial or queues more. The caller holds the lock."""
    seating = milestone.league.seating
    legs = len(seating.legs())
    seats = Participant.objects.filter(match__trial_match__trial=trial, position=0)
    rows = list(seats.values_list("match__status", "match__deals", "wins", "match__draws"))
    finished = [row for row in rows if row[0] == Match.Status.FINISHED]
    # At a larger table a shared first place may be the opponent's alone.
    worth_of_a_draw = 0.5 if seating.sides == 2 else 0
    trial.played = sum(deals * legs for _, deals, _, _ in finished)
    trial.wins = sum(wins + draws * worth_of_a_draw for _, _, wins, draws in finished)
    if needed := _games_surely_needed(milestone, trial):
        waiting = len(rows) - len(finished)
        wanted = min(math.ceil(needed / seating.default_games), _MOST_WAITING) - waiting
        for number in range(len(rows), len(rows) + wanted):
            _queue(milestone, trial, number)
    else:
        trial.ended_at, trial.passed = timezone.now(), trial.wins >= milestone.wins_needed
        milestone.results.filter(attempts__trial=trial).update(wake_at=trial.ended_at)
    trial.save()


def _games_surely_needed(milestone: Milestone, trial: Trial) -> int:
    """Counts the games before which nothing can be certain. Stopping at 0 never changes an outcome."""
    left = trial.games - trial.played
    if trial.deals_id is None:  # a practice measures the bot, so it plays them all
        return left
    to_win = milestone.wins_needed - trial.wins
    return max(min(math.ceil(to_win), math.floor(left - to_win) + 1, left), 0)


def _queue(milestone: Milestone, trial: Trial, number: int) -> None:
    seating = milestone.league.seating
    deals = min(seating.default_deals, trial.games // len(seating.legs()) - number * seating.default_deals)
    if trial.deals:
        kind, terms = Match.Kind.MILESTONE, {"hidden": not trial.deals.released_at, **milestone.clock}
    else:
        kind, terms = Match.Kind.PRACTICE, milestone.clock
    lineup = [trial.version, *[trial.opponent] * (seating.sides - 1)]
    seed = match_seed(trial.seed, number)
    (match,) = queue_matches(
        milestone.league, [lineup], kind, Match.Priority.BULK, seed=seed, deals=deals, **terms
    )
    TrialMatch.objects.create(match=match, trial=trial, number=number)
    dispatch_soon()


def mend_trials() -> None:
    """Moves on the trials that a crash left with no match, and retries what the machine failed at."""
    going = Trial.objects.filter(ended_at=None)
    unplayed = TrialMatch.objects.filter(trial=OuterRef("pk")).exclude(match__status=Match.Status.FINISHED)
    for trial in going.exclude(Exists(unplayed))[:_MENDED_AT_A_TIME]:
        with isolated(trial):
            advance_trial(trial)
    awaited = going.filter(attempts__result__status=Result.Status.PENDING, attempts__result__override=None)
    for match in matches_of(awaited).filter(
        status=Match.Status.FAILED, ended_at__lt=timezone.now() - RETRY_PAUSE
    ):
        life_cycle.revive(match)


def matches_of(trials: QuerySet[Trial]) -> QuerySet[Match]:
    return Match.objects.filter(trial_match__trial__in=trials)
