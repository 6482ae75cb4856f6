"""The state of the queue and the workers, limited to the leagues that a user organises."""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple, cast

from django.core.cache import caches
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.bots.models import Check
from arena.jobs import life_cycle
from arena.jobs.broker import dispatch_soon
from arena.jobs.hosts import live_hosts
from arena.jobs.models import Host, Job
from arena.leagues.access import organised_leagues, require_organiser
from arena.matches.backlog import Backlog, backlog
from arena.matches.models import Match
from arena.matches.playable import in_languages_of
from arena.matches.selectors import with_bots
from arena.tournaments.models import Fixture
from arena.tournaments.services.actions import rerun
from arena.web.refusal import Refusal

_BACKLOG_SECONDS = 15


class Lane(NamedTuple):
    kind: str
    title: str
    queued: int
    running: int


class Overview(NamedTuple):
    queue: list[Lane]
    workers: list[Host]
    last_five_minutes: int
    last_hour: int
    failed: QuerySet[Match]
    stranded: int
    """Queued matches in languages that no one worker runs."""
    backlog: Backlog
    """Of the whole site, since its leagues share the workers."""


def overview(user: User) -> Overview:
    leagues = set(organised_leagues(user).values_list("pk", flat=True))
    if not leagues:
        raise PermissionDenied(gettext("This is for organisers."))
    counts = {status: Count("pk", filter=Q(status=status)) for status in ("queued", "running")}
    checks = Check.objects.filter(status__in=Job.UNFINISHED, version__bot__league__in=leagues).aggregate(
        **counts
    )
    matches = Match.objects.filter(league__in=leagues).order_by()
    unfinished = matches.filter(status__in=Job.UNFINISHED).values_list("kind", "status").annotate(Count("pk"))
    waiting = Counter({(kind, status): count for kind, status, count in unfinished})
    lanes = [
        Lane(kind, str(title), waiting[kind, "queued"], waiting[kind, "running"])
        for kind, title in Match.Kind.choices
    ]
    now = timezone.now()
    # Filtered by time alone, so that the database reads only the last hour's matches.
    ended = (
        Match.objects.filter(ended_at__range=(now - timedelta(hours=1), now))
        .order_by()
        .values_list("league", "status", "ended_at")
    )
    times = [at for league, status, at in ended if at and league in leagues and status == Job.Status.FINISHED]
    hosts, queued = live_hosts(), matches.filter(status=Job.Status.QUEUED)
    return Overview(
        [Lane("check", gettext("Check of an upload"), **checks), *lanes],
        hosts,
        sum(at > now - timedelta(minutes=5) for at in times),
        len(times),
        with_bots(Match.objects.filter(pk__in=matches.filter(status=Job.Status.FAILED))),
        queued.exclude(pk__in=queued.filter(in_languages_of(hosts))).count() if hosts else 0,
        _backlog_lately(),
    )


def _backlog_lately() -> Backlog:
    """Works it out afresh only now and then, since the page asks every few seconds."""
    return cast(Backlog, caches["requests"].get_or_set("backlog", backlog, _BACKLOG_SECONDS))


def retry(user: User, match: Match) -> None:
    require_organiser(user, match.league)
    if fixture := Fixture.objects.filter(match=match).first():
        rerun(user, fixture.tournament, match.pk)  # which its log shows
    elif not life_cycle.revive(match):
        raise Refusal(gettext("Match %(id)s has not failed.") % {"id": match.pk})
    dispatch_soon()
