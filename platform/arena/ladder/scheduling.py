"""Keeps the workers supplied with ladder matches, for as long as there is something to learn."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from arena.bots.models import ANCHOR, Version
from arena.bots.trust import barred_bots
from arena.jobs.hosts import live_hosts
from arena.jobs.models import Host
from arena.ladder.models import Ladder
from arena.ladder.pairing import Contender, fill_table
from arena.leagues.models import League
from arena.matches.models import HeadToHead, Match, Participant
from arena.matches.queueing import queue_match
from tablic.ratings import CENTRE

SETTLED_GAMES = 600
RESTING_PACE = timedelta(minutes=5)
"""Once every version has settled, a league plays one match in this time."""
PAUSE_AFTER_FAILURE = timedelta(minutes=5)


@transaction.atomic
def top_up() -> None:
    """Fills the ladder's slots, fewest games first. A version's first match may use one slot more."""
    ladders = list(Ladder.objects.select_for_update(of=["self"]).select_related("league").order_by("pk"))
    hosts = live_hosts()
    unfinished = Match.objects.filter(kind=Match.Kind.LADDER, status__in=Match.UNFINISHED)
    playable = unfinished.exclude(participants__version__bot__in=barred_bots(hosts))
    free = sum(host.slots for host in hosts) - playable.count()
    while hosts and free >= 0:
        tables = [
            (table, ladder.league) for ladder in ladders if (table := _next_table(ladder.league, hosts))
        ]
        if not tables:
            return
        busy = Counter(unfinished.values_list("league", flat=True))
        table, league = min(tables, key=lambda each: (*_urgency(each[0][0]), busy[each[1].pk]))
        awaited = table[0].games == 0 and table[0].owner is not None
        if free == 0 and not awaited:
            return
        versions = Version.objects.in_bulk([each.version for each in table])
        priority = Match.Priority.SOMEONE_WAITS if awaited else Match.Priority.BACKGROUND
        queue_match(league, [versions[each.version] for each in table], Match.Kind.LADDER, priority)
        free -= 1


def _urgency(contender: Contender) -> tuple[int, bool]:
    return contender.games, contender.owner is None


def _next_table(league: League, hosts: list[Host]) -> list[Contender] | None:
    contenders = _free_contenders(league, hosts)
    first = min(contenders, key=_urgency, default=None)
    if first is None or (first.games >= SETTLED_GAMES and _played_lately(league)):
        return None
    pairs = HeadToHead.objects.filter(Q(first=first.version) | Q(second=first.version))
    games_against = {
        a if b == first.version else b: games for a, b, games in pairs.values_list("first", "second", "games")
    }
    return fill_table(first, contenders, games_against, league.seating.sides)


def _free_contenders(league: League, hosts: list[Host]) -> list[Contender]:
    """An uploaded version is in one ladder match at a time, so a slow bot holds one slot at most."""
    seats = Participant.objects.filter(match__league=league, match__kind=Match.Kind.LADDER)
    playing = Counter(seats.filter(match__status__in=Match.UNFINISHED).values_list("version", flat=True))
    failed = seats.filter(
        match__status=Match.Status.FAILED, match__ended_at__gt=timezone.now() - PAUSE_AFTER_FAILURE
    )
    # Whoever the match was made for waits, so that a broken one can't stop its opponents.
    paused = set(failed.filter(position=0).values_list("version", flat=True))
    games_a_match = league.seating.default_deals * len(league.seating.legs())
    active = league.bots.filter(active_version__isnull=False).exclude(pk__in=barred_bots(hosts))
    rows = active.values_list(
        "active_version", "owner", "name", "active_version__rating__elo", "active_version__rating__games"
    )
    return [
        Contender(
            version,
            owner,
            owner is None and name == ANCHOR,
            elo or CENTRE,
            (games or 0) + playing[version] * games_a_match,
        )
        for version, owner, name, elo, games in rows
        if version not in paused and (owner is None or version not in playing)
    ]


def _played_lately(league: League) -> bool:
    last = league.matches.filter(kind=Match.Kind.LADDER).first()
    return last is not None and last.created_at > timezone.now() - RESTING_PACE
