"""Keeps the workers supplied with ladder matches, for as long as there is something to learn."""

from collections import Counter, defaultdict
from datetime import timedelta
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, When
from django.utils import timezone

from arena.bots.models import Bot, Version
from arena.bots.trust import barred_bots
from arena.jobs.hosts import live_hosts, missing_languages
from arena.jobs.models import Host
from arena.jobs.steps import Moment
from arena.ladder.contenders import contenders_among, fit_to_play, seconds_a_game, shortlist
from arena.ladder.models import Ladder
from arena.ladder.pairing import Contender, choose_opponents, in_order_of_need, recent_matches
from arena.leagues.models import League
from arena.matches.models import HeadToHead, Match, Participant
from arena.matches.playable import playable_on
from arena.matches.queueing import queue_matches

RESTING_PACE = timedelta(minutes=5)
"""Once every version has settled, a league plays at most one match in this time."""
PAUSE_AFTER_FAILURE = timedelta(minutes=5)
_SLOW_MATCH = timedelta(seconds=15)
_MAX_WAIT = timedelta(minutes=1)
_CANDIDATES_TRIED = 20
_WOKEN_AT_A_TIME = 10


def relief_slots() -> int:
    """Allows one more match while one drags on or has waited long, so that the ladder never stops."""
    now = timezone.now()
    drags = Q(status=Match.Status.RUNNING, created_at__lt=now - _SLOW_MATCH)
    starves = Q(status=Match.Status.QUEUED, created_at__lt=now - _MAX_WAIT)
    return 1 if _unfinished().filter(drags | starves).exists() else 0


def top_up() -> None:
    """Fills the ladder's slots, in turn, from the leagues that have changed since they last came to rest."""
    _fill_slots(Ladder.objects.filter(rests_at_revision__lt=F("league__revision__number")))


def ladders_to_wake(now: Moment) -> QuerySet[Ladder]:
    """Finds those whose rest is over, or whose league has changed since it began."""
    has_changed = Q(rests_at_revision__lt=F("league__revision__number"))
    return Ladder.objects.filter(Q(rests_until__lte=now) | has_changed, league__archived_at=None)


def wake_rested_ladders() -> None:
    """Looks again at a few leagues whose rest is over. A settled one plays only if no other league does."""
    rested = _in_turn(Ladder.objects.filter(rests_until__lte=timezone.now()))
    if woken := list(rested.values_list("pk", flat=True)[:_WOKEN_AT_A_TIME]):
        top_up()
        _fill_slots(Ladder.objects.filter(pk__in=woken), settled_too=True)
        Ladder.objects.filter(pk__in=woken).update(rests_until=timezone.now() + RESTING_PACE)


def _unfinished() -> QuerySet[Match]:
    return Match.objects.filter(status__in=Match.UNFINISHED, kind=Match.Kind.LADDER)


def _in_turn(ladders: QuerySet[Ladder]) -> QuerySet[Ladder]:
    last_match = Match.objects.filter(league=OuterRef("pk"), kind=Match.Kind.LADDER).values("pk")[:1]
    ladders = ladders.filter(league__archived_at=None)
    return ladders.order_by(Subquery(last_match).asc(nulls_first=True), "pk")


def _fill_slots(awake: QuerySet[Ladder], *, settled_too: bool = False) -> None:
    """Queues matches league by league. First matches go round first, and may use one slot more."""
    unrated = Bot.objects.competing().filter(owner__isnull=False, active_version__statistics=None)
    # Asking would read every bot of a large league, so it is simply given a look.
    has_unrated = Case(
        When(neediest__isnull=True, then=Exists(unrated.filter(league=OuterRef("pk")))), default=True
    )
    awake = awake.annotate(has_unrated=has_unrated)
    ladders: list[Any] = list(_in_turn(awake).select_related("league__revision"))
    if not (ladders and (hosts := live_hosts())):
        return
    newest = Match.objects.values_list("pk", flat=True).first() or 0
    unfinished = (_unfinished() & playable_on(hosts)).count()
    slots = sum(host.slots for host in hosts) + relief_slots()
    for only_first in (True, False):
        turns = [ladder for ladder in ladders if ladder.has_unrated or not only_first]
        while turns and unfinished < (slots + 1 if only_first else slots):
            ladder = turns.pop(0)
            settled = settled_too and not unfinished
            if pairing := _next_pairing(ladder, hosts, only_first=only_first, settled_too=settled):
                if (match := _queue_unless_overtaken(ladder.league, *pairing, newest)) is None:
                    return
                newest, unfinished = match.pk, unfinished + 1
                turns.append(ladder)


@transaction.atomic
def _queue_unless_overtaken(
    league: League, versions: list[Version], priority: Match.Priority, newest: int
) -> Match | None:
    """Queues a match that was paired outside the lock, unless another process has queued one since."""
    Ladder.objects.select_for_update().first()
    if Match.objects.filter(pk__gt=newest, kind=Match.Kind.LADDER).exists():
        return None
    return queue_matches(league, [versions], Match.Kind.LADDER, priority)[0]


def _next_pairing(
    ladder: Ladder, hosts: list[Host], *, only_first: bool, settled_too: bool
) -> tuple[list[Version], Match.Priority] | None:
    """Chooses a league's next match, or puts the league to rest if it has nothing to play."""
    league = ladder.league
    playing = Counter(_seats(league, *Match.UNFINISHED).values_list("version", flat=True))
    contenders = _contenders(ladder, hosts, playing)
    for first in in_order_of_need(contenders, _recent_seconds(league, contenders))[:_CANDIDATES_TRIED]:
        awaited = first.games == 0 and first.owner is not None
        if (only_first and not awaited) or (first.is_settled and not settled_too):
            break
        if lineup := choose_opponents(
            first, contenders, _games_against(first), league.seating.sides, Random()
        ):
            versions = Version.objects.in_bulk([each.version for each in lineup])
            priority = Match.Priority.SOMEONE_WAITS if awaited else Match.Priority.BACKGROUND
            return [versions[each.version] for each in lineup], priority
    if not only_first and not playing:
        rest = {"rests_until": timezone.now() + RESTING_PACE, "rests_at_revision": league.revision.number}
        Ladder.objects.filter(pk=ladder.pk).update(**rest)
    return None


def _contenders(ladder: Ladder, hosts: list[Host], playing: Counter[int]) -> list[Contender]:
    """Lists who can play now. An uploaded version is in one match at a time, so a slow bot holds one slot."""
    league = ladder.league
    # Whoever a failed match was made for waits, so that a broken one can't stop its opponents.
    failed = _seats(league, Match.Status.FAILED).filter(
        position=0, match__ended_at__gt=timezone.now() - PAUSE_AFTER_FAILURE
    )
    paused = set(failed.values_list("version", flat=True))
    bots = (
        fit_to_play(shortlist(ladder, Random()))
        .exclude(pk__in=barred_bots(hosts))
        .exclude(active_version__source__language__in=missing_languages(hosts))
    )
    under_way = {version: matches * league.seating.default_games for version, matches in playing.items()}
    return [
        each
        for each in contenders_among(bots, under_way)
        if each.version not in paused and (each.owner is None or each.version not in playing)
    ]


def _seats(league: League, *statuses: Match.Status) -> QuerySet[Participant]:
    return Participant.objects.filter(
        match__in=league.matches.filter(status__in=statuses, kind=Match.Kind.LADDER)
    )


def _recent_seconds(league: League, contenders: list[Contender]) -> dict[int | None, float]:
    """Adds up what a game of each of the latest matches costs, by the owner that the match was made for."""
    count = recent_matches(len({each.owner for each in contenders}))
    latest = league.matches.filter(kind=Match.Kind.LADDER).values_list("pk", flat=True)[:count]
    seats = Participant.objects.filter(match__in=list(latest)).order_by("match", "position")
    fields = ("position", "bot__owner", "version__statistics__cpu_ms", "version__statistics__games")
    seconds: defaultdict[int | None, float] = defaultdict(float)
    made_for = None
    for position, owner, cpu_ms, games in seats.values_list(*fields):
        made_for = owner if position == 0 else made_for
        seconds[made_for] += seconds_a_game(cpu_ms, games)
    return seconds


def _games_against(first: Contender) -> dict[int, int]:
    pairs = HeadToHead.objects.filter(Q(first=first.version) | Q(second=first.version))
    rows = pairs.values_list("first", "second", "games", "batch")
    return {a if b == first.version else b: games for a, b, games, run in rows if run is None}
