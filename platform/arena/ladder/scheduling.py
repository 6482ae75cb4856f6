"""Keeps the workers supplied with ladder matches, for as long as there is something to learn."""

from collections import Counter, defaultdict
from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from arena.bots.models import ANCHOR, BENCHING_STREAK, Bot, Version
from arena.bots.trust import barred_bots
from arena.jobs.hosts import live_hosts, missing_languages
from arena.jobs.models import Host
from arena.ladder.models import Ladder
from arena.ladder.pairing import RECENT_MATCHES, UNRATED_MARGIN, Contender, fill_table, in_order_of_need
from arena.leagues.models import League
from arena.matches.lanes import playable_on, relief_slots
from arena.matches.models import HeadToHead, Match, Participant
from arena.matches.queueing import queue_matches
from tablic.ratings import CENTRE

RESTING_PACE = timedelta(minutes=5)
"""Once every version has settled, a league plays one match in this time."""
PAUSE_AFTER_FAILURE = timedelta(minutes=5)
LONGEST_WAIT = timedelta(minutes=1)
"""Tournaments go first, but a long one must not stop the ladder."""
_CANDIDATES_TRIED = 20


def top_up() -> None:
    """Fills the ladder's slots, league by league in turn. A version's first match may use one slot more."""
    awake = Q(rests_until__lte=timezone.now()) | Q(rests_at_revision__lt=F("league__revision__number"))
    ladders = list(Ladder.objects.filter(awake).select_related("league__revision").order_by("pk"))
    hosts = live_hosts() if ladders else []
    if not hosts:
        return
    Match.objects.filter(
        status=Match.Status.QUEUED,
        priority=Match.Priority.BACKGROUND,
        created_at__lt=timezone.now() - LONGEST_WAIT,
    ).update(priority=Match.Priority.SCHEDULED)
    newest = Match.objects.values_list("pk", flat=True).first() or 0
    free = _free_slots(hosts)
    ladders.sort(key=lambda ladder: _last_match(ladder.league))
    # Those with someone waiting go round first.
    for only_first_matches in (True, False):
        queue = list(ladders)
        while queue and free >= (0 if only_first_matches else 1):
            ladder = queue.pop(0)
            if pairing := _next_pairing(ladder, hosts, only_first_matches=only_first_matches):
                if (match := _queue_unless_overtaken(ladder.league, *pairing, newest)) is None:
                    return
                newest = match.pk
                queue.append(ladder)
                free -= 1


@transaction.atomic
def _queue_unless_overtaken(
    league: League, versions: list[Version], priority: Match.Priority, newest: int
) -> Match | None:
    """Queues a match that was paired outside the lock, unless another process has queued one since."""
    Ladder.objects.select_for_update().first()
    if Match.objects.filter(pk__gt=newest, kind=Match.Kind.LADDER).exists():
        return None
    return queue_matches(league, [versions], Match.Kind.LADDER, priority)[0]


def _free_slots(hosts: list[Host]) -> int:
    """While a closing run waits, it gets half of them or more."""
    playable = playable_on(hosts).filter(status__in=Match.UNFINISHED)
    slots = sum(host.slots for host in hosts)
    if playable.filter(priority=Match.Priority.BULK).exists():
        slots //= 2
    slots += relief_slots()
    return slots - playable.filter(kind=Match.Kind.LADDER, priority__lt=Match.Priority.BULK).count()


def _next_pairing(
    ladder: Ladder, hosts: list[Host], *, only_first_matches: bool
) -> tuple[list[Version], Match.Priority] | None:
    league = ladder.league
    if (
        only_first_matches
        and not league.bots.competing().filter(owner__isnull=False, active_version__statistics=None).exists()
    ):
        return None
    playing = Counter(_seats(league, *Match.UNFINISHED).values_list("version", flat=True))
    contenders = _contenders(league, hosts, playing)
    for first in in_order_of_need(contenders, _recent_matches(league))[:_CANDIDATES_TRIED]:
        awaited = first.games == 0 and first.owner is not None
        if (only_first_matches and not awaited) or (first.is_settled and (playing or _played_lately(league))):
            break
        if table := fill_table(first, contenders, _games_against(first), league.seating.sides, Random()):
            versions = Version.objects.in_bulk([each.version for each in table])
            priority = Match.Priority.SOMEONE_WAITS if awaited else Match.Priority.BACKGROUND
            return [versions[each.version] for each in table], priority
    if not only_first_matches and not playing:
        rest = {"rests_until": timezone.now() + RESTING_PACE / 5, "rests_at_revision": league.revision.number}
        Ladder.objects.filter(pk=ladder.pk).update(**rest)
    return None


def _contenders(league: League, hosts: list[Host], playing: Counter[int]) -> list[Contender]:
    """An uploaded version is in one ladder match at a time, so a slow bot holds one slot at most."""
    # Whoever a failed match was made for waits, so that a broken one can't stop its opponents.
    failed = _seats(league, Match.Status.FAILED).filter(
        position=0, match__ended_at__gt=timezone.now() - PAUSE_AFTER_FAILURE
    )
    paused = set(failed.values_list("version", flat=True))
    teams: defaultdict[int, frozenset[int]] = defaultdict(frozenset)
    for bot, user in Bot.teammates.through.objects.filter(bot__league=league).values_list("bot", "user"):
        teams[bot] |= {user}
    games_a_match = league.seating.default_games
    bots = (
        league.bots.competing()
        .filter(active_version__faulty_streak__lt=BENCHING_STREAK)
        .exclude(pk__in=barred_bots(hosts))
        .exclude(active_version__source__language__in=missing_languages(hosts))
    )
    rows = (
        Version.objects.filter(active_in__in=bots)
        .order_by("pk")
        .values_list(
            "pk", "bot", "bot__owner", "bot__name", "rating__elo", "rating__low", "statistics__games"
        )
    )
    return [
        Contender(
            version,
            owner,
            CENTRE if elo is None else elo,
            UNRATED_MARGIN if elo is None else elo - low,
            (games or 0) + playing[version] * games_a_match,
            owner is None and name == ANCHOR,
            teams[bot],
        )
        for version, bot, owner, name, elo, low, games in rows
        if version not in paused and (owner is None or version not in playing)
    ]


def _seats(league: League, *statuses: Match.Status) -> QuerySet[Participant]:
    return Participant.objects.filter(
        match__in=league.matches.filter(status__in=statuses, kind=Match.Kind.LADDER)
    )


def _recent_matches(league: League) -> Counter[int | None]:
    """By the owner that each was made for."""
    latest = league.matches.filter(kind=Match.Kind.LADDER).values_list("pk", flat=True)[:RECENT_MATCHES]
    return Counter(
        Participant.objects.filter(match__in=list(latest), position=0).values_list("bot__owner", flat=True)
    )


def _games_against(first: Contender) -> dict[int, int]:
    pairs = HeadToHead.objects.filter(Q(first=first.version) | Q(second=first.version))
    rows = pairs.values_list("first", "second", "games", "batch")
    return {a if b == first.version else b: games for a, b, games, run in rows if run is None}


def _last_match(league: League) -> int:
    return league.matches.filter(kind=Match.Kind.LADDER).values_list("pk", flat=True).first() or 0


def _played_lately(league: League) -> bool:
    return Match.objects.filter(pk=_last_match(league), created_at__gt=timezone.now() - RESTING_PACE).exists()
