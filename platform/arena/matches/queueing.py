"""Putting matches in the queue."""

from collections.abc import Sequence

from django.db import transaction

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.bots.trust import barred_bots
from arena.jobs.broker import wake_worker
from arena.jobs.hosts import live_hosts
from arena.leagues.models import League
from arena.matches.models import Match, Participant
from arena.web.refusal import Refusal, TooMany

MOST_WAITING_FRIENDLIES = 50


@transaction.atomic
def queue_match(
    league: League,
    versions: Sequence[Version],
    kind: Match.Kind,
    priority: Match.Priority,
    user: User | None = None,
) -> Match:
    match = Match.objects.create(
        league=league,
        kind=kind,
        priority=priority,
        requested_by=user,
        deals=league.seating.default_deals,
        target=league.target,
    )
    Participant.objects.bulk_create(
        Participant(match=match, position=position, version=version)
        for position, version in enumerate(versions)
    )
    wake_worker()
    return match


def queue_friendly(user: User, bots: Sequence[Bot]) -> Match:
    """An unrated match between the bots' active versions. Raises Refusal."""
    league = bots[0].league
    if any(bot.league != league for bot in bots):
        raise Refusal("The bots of a match must be in one league.", "bots")
    if len(bots) != league.seating.sides:
        raise Refusal(f"A match in this league is between {league.seating.sides} bots.", "bots")
    versions = []
    for bot in bots:
        if bot.active_version is None:
            raise Refusal(f"{bot} has no version that has passed its check.", "bots")
        versions.append(bot.active_version)
    hosts = live_hosts()
    if hosts and (barred := barred_bots(hosts).filter(pk__in=[bot.pk for bot in bots]).first()):
        raise Refusal(f"{barred} can't play while the site has no sandbox.", "bots")
    if (
        Match.objects.filter(requested_by=user, status__in=Match.UNFINISHED).count()
        >= MOST_WAITING_FRIENDLIES
    ):
        raise TooMany(
            f"{MOST_WAITING_FRIENDLIES} of your matches are waiting, the limit. Let some finish first."
        )
    return queue_match(league, versions, Match.Kind.FRIENDLY, Match.Priority.SOMEONE_WAITS, user)
