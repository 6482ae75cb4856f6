"""When an upload's check and its first match should end."""

from datetime import datetime, timedelta

from django.utils import timezone

from arena.bots.models import Bot, Check, Version
from arena.leagues.models import League
from arena.matches.durations import likely_game_seconds, total_slots
from arena.matches.models import Match

_SECONDS_TO_BUILD = 1
_RECENT_BOTS = 200


def usual_game_seconds(league: League) -> float:
    """Estimates a game among bots like the latest of the league's uploads."""
    latest = league.bots.competing().exclude(owner=None).order_by("-pk").values_list("pk", flat=True)
    return likely_game_seconds(league.terms(), Bot.objects.filter(pk__in=list(latest[:_RECENT_BOTS])))


def check_seconds(league: League) -> float:
    """Estimates a check: a game on each side and one more, against opponents that take no time."""
    sides = league.seating.sides
    return _SECONDS_TO_BUILD + (sides + 1) * usual_game_seconds(league) / sides


def end_of_check(version: Version) -> datetime | None:
    unfinished = Check.objects.filter(status__in=Check.UNFINISHED)
    if (own := unfinished.filter(version=version).first()) is None:
        return None
    turns = 1 + unfinished.filter(pk__lt=own.pk).count() // (1 + total_slots() // 2)
    return timezone.now() + timedelta(seconds=turns * check_seconds(version.bot.league))


def end_of_first_match(version: Version) -> datetime:
    league = version.bot.league
    a_game = usual_game_seconds(league)
    if version.predecessor_id is None:  # it meets greedy, which takes no time
        a_game /= league.seating.sides
    own = Match.objects.filter(
        kind=Match.Kind.LADDER, status__in=Match.UNFINISHED, participants__version=version
    )
    if match := own.first():
        return timezone.now() + timedelta(seconds=(match.games - match.games_done) * a_game)
    unplayed = Bot.objects.competing().filter(
        league__archived_at=None, owner__isnull=False, active_version__statistics=None
    )
    turns = 1 + unplayed.filter(active_version__lt=version.pk).count() // (1 + total_slots())
    return timezone.now() + timedelta(seconds=turns * league.seating.default_games * a_game)
