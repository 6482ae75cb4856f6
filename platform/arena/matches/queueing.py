"""Putting matches in the queue."""

import math
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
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
from arena.matches.selectors import visible_matches
from arena.web.refusal import Refusal, TooMany

MAX_WAITING_FRIENDLIES = 50
MAX_FRIENDLY_GAMES = 100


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


def max_friendly_deals(league: League) -> int:
    return MAX_FRIENDLY_GAMES // len(league.seating.legs())


def queue_friendly(user: User, bots: Sequence[Bot], deals: int | None = None, seed: str = "") -> Match:
    """Queues an unrated match between the bots' active versions. Raises Refusal.

    With the seed of a finished match it has the same cards, and unless told otherwise the same length.
    """
    league, most = bots[0].league, max_friendly_deals(bots[0].league)
    if deals and deals > most:
        message = gettext("A friendly match in this league has at most %(most)s deals.")
        raise Refusal(message % {"most": most}, "deals")
    if not seed:
        return _queue_friendly(user, bots, deals or league.seating.default_deals)
    earlier = _match_with_seed(user, seed)  # a slow search, so before the write lock is taken
    return _queue_friendly(user, bots, deals or min(earlier.deals, most), seed=earlier.seed, known_cards=True)


def _match_with_seed(user: User, seed: str) -> Match:
    """Finds the match whose seed is to be used again. It can't be hidden or graded: the seed is published."""
    finished = visible_matches(user).filter(status=Match.Status.FINISHED, hidden=False)
    if match := finished.exclude(kind__in=Match.GRADED).filter(seed=seed.lower()).first():
        return match
    message = gettext("No finished match that is open to you has this seed. Copy it from a match's page.")
    raise Refusal(message, "seed")


@transaction.atomic
def _queue_friendly(user: User, bots: Sequence[Bot], deals: int, **cards: object) -> Match:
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
    _check_quotas(user, league, deals)
    dispatch_soon()
    kind, priority = Match.Kind.FRIENDLY, Match.Priority.SOMEONE_WAITS
    return queue_matches(league, [versions], kind, priority, requested_by=user, deals=deals, **cards)[0]


def _check_quotas(user: User, league: League, deals: int) -> None:
    """Refuses a match beyond the user's quotas. A long match counts as several of the usual length."""
    lock_user(user)
    asked, usual = Match.objects.filter(requested_by=user), league.seating.default_deals
    counting = " " + gettext("A long match counts as several.")

    def with_this_one(matches: QuerySet[Match]) -> int:
        return sum(math.ceil(each / usual) for each in (deals, *matches.values_list("deals", flat=True)))

    if with_this_one(asked.filter(status__in=Match.UNFINISHED)) > MAX_WAITING_FRIENDLIES:
        message = gettext("%(most)s of your matches are waiting, the limit. Let some finish.")
        raise TooMany(message % {"most": MAX_WAITING_FRIENDLIES} + counting)
    recent = asked.filter(league=league, created_at__gt=timezone.now() - timedelta(hours=1))
    if with_this_one(recent) > league.friendlies_an_hour:
        message = ngettext(
            "This league allows you %(most)s friendly match an hour.",
            "This league allows you %(most)s friendly matches an hour.",
            league.friendlies_an_hour,
        )
        raise TooMany(message % {"most": league.friendlies_an_hour} + counting)
