"""Who owned a bot at a given time, and whether it was retired then.

A bot's row holds the present. Each change also leaves a `BotEvent`, and the past is read from those.
"""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Q

from arena.accounts.models import User
from arena.bots.models import Bot, BotEvent, Upload, Version

Kind = BotEvent.Kind
_TEAM_CHANGES = (Kind.JOINED, Kind.LEFT)


def owners_at(bot_ids: Iterable[int], when: datetime) -> dict[int, list[User]]:
    """Lists the people who owned each bot at that time. A house bot has none."""
    owners = owner_ids_at(bot_ids, when)
    users = User.objects.in_bulk({pk for team in owners.values() for pk in team})
    return {bot: [users[pk] for pk in team] for bot, team in owners.items()}


def owner_ids_at(bot_ids: Iterable[int], when: datetime) -> dict[int, list[int]]:
    """Lists the ids of each bot's owners at that time, by undoing each later change of its team."""
    bot_ids = list(bot_ids)
    first_owners = Bot.objects.filter(pk__in=bot_ids).values_list("pk", "owner")
    teams = {bot: [owner] if owner else [] for bot, owner in first_owners}
    teammates = Bot.teammates.through.objects.filter(bot__in=bot_ids).order_by("pk")
    for bot, user in teammates.values_list("bot", "user"):
        teams[bot].append(user)
    since = BotEvent.objects.filter(bot__in=bot_ids, kind__in=_TEAM_CHANGES, at__gt=when)
    for bot, user, kind in since.order_by("-at", "-pk").values_list("bot", "user", "kind"):
        others = [each for each in teams[bot] if each != user]
        teams[bot] = [*others, user] if kind == Kind.LEFT else others
    return teams


def bots_owned_at(user_id: int, league_id: int, when: datetime) -> dict[int, datetime | None]:
    """Finds the bots that a person owned at that time, each with when they had joined its team.

    That is None for one who was there from the start.
    """
    changes = BotEvent.objects.filter(user=user_id, kind__in=_TEAM_CHANGES)
    teams = Bot.teammates.through.objects.filter(user=user_id).values("bot")
    ever = Q(owner=user_id) | Q(pk__in=teams) | Q(pk__in=changes.values("bot"))
    bot_ids = Bot.objects.filter(ever, league=league_id).values_list("pk", flat=True)
    owned = [bot for bot, team in owner_ids_at(bot_ids, when).items() if user_id in team]
    joins = changes.filter(bot__in=owned, kind=Kind.JOINED, at__lte=when).order_by("at")
    joined_at = dict(joins.values_list("bot", "at"))
    return {bot: joined_at.get(bot) for bot in owned}


def retired_at(bot_ids: Iterable[int], when: datetime) -> set[int]:
    """Finds which of these bots were retired at that time.

    An upload brings a bot back from its arrival, however long its check takes, unless it is rejected.
    """
    changes = BotEvent.objects.filter(bot__in=bot_ids, kind__in=(Kind.RETIRED, Kind.RETURNED), at__lte=when)
    latest = {event.bot_id: event for event in changes.order_by("at", "pk")}
    uploads = Upload.objects.filter(received_at__lte=when).exclude(version__status=Version.Status.REJECTED)
    return {
        bot
        for bot, event in latest.items()
        if event.kind == Kind.RETIRED
        and not uploads.filter(version__bot=bot, received_at__gt=event.at).exists()
    }


def bots_by_author(bot_ids: list[int]) -> dict[int, list[int]]:
    """Lists these bots under the id of each person who owns them today."""
    owners = Bot.objects.filter(pk__in=bot_ids, owner__isnull=False).order_by().values_list("owner", "pk")
    teammates = Bot.teammates.through.objects.filter(bot__in=bot_ids).values_list("user", "bot")
    found: dict[int, list[int]] = {}
    for user_id, bot_id in owners.union(teammates):
        found.setdefault(user_id, []).append(bot_id)
    return found
