"""A student's try at a milestone on fresh deals, and what it says about their chance."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.models import Version
from arena.grades.milestones import submissions
from arena.grades.milestones.chances import chance_after_practice
from arena.grades.milestones.locking import lock_for_change
from arena.grades.milestones.planning import whole_deals
from arena.grades.milestones.trials import TrialPlanner
from arena.grades.models import Milestone, MilestoneTrial
from arena.grades.models.milestones import DAY
from arena.matches.models import Match
from arena.web.refusal import Refusal, TooMany

MAX_GAMES = 100


class Outlook(NamedTuple):
    """The totals of one version's practice games, and the chance of passing that they suggest."""

    wins: float
    played: int
    chance: float


def practices_left(milestone: Milestone, user_id: int) -> int:
    """Counts the practices left in the last 24 hours' quota. One with a failed match is not counted."""
    recent = milestone.trials.filter(practised_by=user_id, created_at__gt=timezone.now() - DAY)
    return max(
        milestone.practices_a_day - recent.exclude(batch__matches__status=Match.Status.FAILED).count(), 0
    )


def practices_of(milestone: Milestone, version: Version) -> QuerySet[MilestoneTrial]:
    return milestone.trials.filter(deals=None, version=version, opponent=_opponent(milestone))


def practice_under_way(milestone: Milestone, version: Version) -> MilestoneTrial | None:
    going = practices_of(milestone, version).filter(ended_at=None)
    return going.exclude(batch__matches__status=Match.Status.FAILED).first()


def outlook(milestone: Milestone, version: Version) -> Outlook | None:
    sums = practices_of(milestone, version).aggregate(won=Sum("wins"), all=Sum("played"))
    if not sums["all"]:
        return None
    chance = chance_after_practice(sums["won"], sums["all"], milestone.games, milestone.wins_needed)
    return Outlook(sums["won"], sums["all"], chance)


@transaction.atomic
def practise(user: User, milestone: Milestone) -> MilestoneTrial:
    """Starts a practice of the version that would count now. Raises Refusal."""
    lock_user(user)
    milestone, now = lock_for_change(milestone), timezone.now()
    result = submissions.result_for(milestone, user.pk)
    if result.cutoffs[-1] <= now:
        raise Refusal(_("The deadline has passed."))
    receipt = submissions.version_in(result, now)
    if receipt is None or receipt.is_being_checked or receipt.version.bot.disqualified:
        raise Refusal(_("Upload a bot first, and let it pass its check."))
    if not practices_left(milestone, user.pk):
        raise TooMany(_("You have used your practices for these 24 hours."))
    if practice_under_way(milestone, receipt.version):
        raise Refusal(_("A practice of this version is being played already."))
    games = whole_deals(milestone.league, min(milestone.games, MAX_GAMES))
    return PracticePlanner.start(
        milestone, receipt.version, opponent_id=_opponent(milestone), games=games, practised_by=user
    )


class PracticePlanner(TrialPlanner):
    """Plays a trial on fresh deals. It measures the bot, so it plays every game."""

    kind, weight = Match.Kind.PRACTICE, 3

    def games_surely_needed(self) -> int:
        return self.trial.games - self.trial.played

    def matches_to_come(self) -> int:
        return 0 if self._is_spoiled() else super().matches_to_come()

    @property
    def is_over(self) -> bool:
        """A spoiled one is taken up again only if an organiser retries its match."""
        is_playing = self.batch.matches.filter(status__in=Match.UNFINISHED).exists()
        return super().is_over or (self._is_spoiled() and not is_playing)

    def _is_spoiled(self) -> bool:
        return self.batch.matches.filter(status=Match.Status.FAILED).exists()


def _opponent(milestone: Milestone) -> int:
    return milestone.playing_version_id or 0
