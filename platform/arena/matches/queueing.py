"""Putting matches in the queue."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext, ngettext

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.models import Bot, Version
from arena.bots.trust import barred_bots
from arena.jobs.broker import dispatch_soon
from arena.jobs.hosts import live_hosts
from arena.leagues.access import require_open
from arena.leagues.models import League
from arena.matches.models import Match, Participant
from arena.web.refusal import Refusal, TooMany

MOST_WAITING_FRIENDLIES = 50


@transaction.atomic
def queue_matches(
    league: League,
    lineups: Sequence[Sequence[Version]],
    kind: Match.Kind,
    priority: Match.Priority,
    **fields: object,
) -> list[Match]:
    """Queues a match for each lineup. `fields` say who asked for them, or override the league's terms."""
    terms = {
        "league": league,
        "kind": kind,
        "priority": priority,
        "deals": league.seating.default_deals,
        "target": league.target,
        "move_ms": league.move_ms,
        "bank_ms": league.bank_ms,
        "rated": kind == Match.Kind.LADDER,
    }
    matches = Match.objects.bulk_create(Match(**terms | fields) for _ in lineups)
    Participant.objects.bulk_create(
        Participant(match=match, position=position, version=version, bot_id=version.bot_id)
        for match, lineup in zip(matches, lineups, strict=True)
        for position, version in enumerate(lineup)
    )
    return matches


@transaction.atomic
def queue_friendly(user: User, bots: Sequence[Bot]) -> Match:
    """An unrated match between the bots' active versions. Raises Refusal."""
    league = bots[0].league
    require_open(league)
    if any(bot.league != league for bot in bots):
        raise Refusal(gettext("The bots of a match must be in one league."), "bots")
    if len(bots) != league.seating.sides:
        message = gettext("A match in this league is between %(sides)s bots.")
        raise Refusal(message % {"sides": league.seating.sides}, "bots")
    versions = []
    for bot in bots:
        if bot.active_version is None:
            raise Refusal(gettext("%(bot)s has no version that has passed its check.") % {"bot": bot}, "bots")
        if bot.retired or bot.disqualified:
            message = (
                gettext("%(bot)s is disqualified.") if bot.disqualified else gettext("%(bot)s is retired.")
            )
            raise Refusal(message % {"bot": bot}, "bots")
        versions.append(bot.active_version)
    if not league.shows_ratings_to(user) and not any(bot.is_owned_by(user) for bot in bots):
        raise Refusal(gettext("While the leaderboard is hidden, one of the bots must be yours."), "bots")
    hosts = live_hosts()
    if hosts and (barred := barred_bots(hosts).filter(pk__in=[bot.pk for bot in bots]).first()):
        raise Refusal(gettext("%(bot)s can't play while the site has no sandbox.") % {"bot": barred}, "bots")
    _check_quotas(user, league)
    dispatch_soon()
    return queue_matches(
        league, [versions], Match.Kind.FRIENDLY, Match.Priority.SOMEONE_WAITS, requested_by=user
    )[0]


def _check_quotas(user: User, league: League) -> None:
    lock_user(user)
    asked = Match.objects.filter(requested_by=user)
    if asked.filter(status__in=Match.UNFINISHED).count() >= MOST_WAITING_FRIENDLIES:
        message = gettext("%(most)s of your matches are waiting, the limit. Let some finish.")
        raise TooMany(message % {"most": MOST_WAITING_FRIENDLIES})
    recent = asked.filter(league=league, created_at__gt=timezone.now() - timedelta(hours=1))
    if recent.count() >= league.friendlies_an_hour:
        message = ngettext(
            "This league allows you %(most)s friendly match an hour.",
            "This league allows you %(most)s friendly matches an hour.",
            league.friendlies_an_hour,
        )
        raise TooMany(message % {"most": league.friendlies_an_hour})
