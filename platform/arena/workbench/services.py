"""Starting and stopping a test."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.models import Version
from arena.bots.trust import barred_bots
from arena.jobs.broker import dispatch_soon
from arena.jobs.hosts import live_hosts
from arena.leagues.access import require_open
from arena.web.refusal import Refusal, TooMany
from arena.workbench.models import VersionTest
from arena.workbench.quotas import minutes_a_day, seconds_left

MAX_UNFINISHED = 3
MAX_GAMES = 100_000


@transaction.atomic
def start_test(
    user: User,
    *,
    new: Version,
    old: Version,
    elo0: float,
    elo1: float,
    alpha: float,
    beta: float,
    max_games: int,
) -> VersionTest:
    """Starts a test of one of `testable_versions` against one of `testable_opponents`. Raises Refusal."""
    league = new.bot.league
    require_open(league)
    if new == old:
        raise Refusal(gettext("Choose two different versions."), "old")
    if old.bot.league != league:
        raise Refusal(gettext("The two versions must be in one league."), "old")
    if elo1 <= elo0:
        raise Refusal(gettext("The gain that should pass must be above the one that should fail."), "elo1")
    hosts = live_hosts()
    if hosts and barred_bots(hosts).filter(pk__in=[new.bot_id, old.bot_id]).exists():
        raise Refusal(gettext("These bots can't play while the site has no sandbox."))
    lock_user(user)  # two requests at once count each other
    if not minutes_a_day(league):
        raise Refusal(gettext("The organisers have switched tests off in this league."))
    if not seconds_left(user, league):
        raise TooMany(
            gettext(
                "You have used today's time for tests. Try tomorrow, or run the test on your own computer."
            )
        )
    if (
        VersionTest.objects.filter(requested_by=user, status__in=VersionTest.UNFINISHED).count()
        >= MAX_UNFINISHED
    ):
        raise TooMany(
            gettext("You have reached the limit of unfinished tests. Wait for one to end, or stop one.")
        )
    dispatch_soon()
    return VersionTest.objects.create(
        league=league,
        requested_by=user,
        new=new,
        old=old,
        against_another=not old.bot.is_owned_by(user),
        elo0=elo0,
        elo1=elo1,
        alpha=alpha,
        beta=beta,
        max_games=max_games,
    )


def stop_test(test: VersionTest) -> None:
    _stop(VersionTest.objects.filter(pk=test.pk), VersionTest.Outcome.STOPPED)


def stop_tests_against(version: Version) -> None:
    """Stops the tests of a version whose source is being erased, since it could only fault from now on."""
    _stop(VersionTest.objects.filter(Q(old=version) | Q(new=version)), VersionTest.Outcome.AUTHOR_GONE)


@transaction.atomic
def _stop(tests: QuerySet[VersionTest], outcome: VersionTest.Outcome) -> None:
    """Stops tests. A worker that is playing one still stores its current deals, so their time is counted."""
    if tests.filter(outcome="").exclude(status=VersionTest.Status.FINISHED).update(outcome=outcome):
        waiting = tests.filter(status=VersionTest.Status.QUEUED)
        waiting.update(status=VersionTest.Status.FINISHED, ended_at=timezone.now())
