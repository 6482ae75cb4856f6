"""Where each app declares what it holds about a bot, for its owners' exports and for erasing its source."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import QuerySet

from arena.accounts.models import User
from arena.bots.access import visible_bots
from arena.bots.models import Bot, BotQuerySet, Check, Version
from arena.web.hooks import Hook


class BotTable(NamedTuple):
    """Rows about a bot, as a file in its folder of an export."""

    name: str
    fields: str
    """The fields' names, with spaces between."""
    rows: Callable[[Bot, User], QuerySet[Any] | None]
    """Selects only what this owner may see. None leaves the file out."""


BOT_TABLES: Hook[BotTable] = Hook()
SOURCE_IS_NEEDED: Hook[Callable[[Version], bool]] = Hook()
"""Says whether the source of a deleted account's version must be kept for now."""
BEFORE_ERASING_SOURCE: Hook[Callable[[Version], None]] = Hook()
"""Ends whatever still runs such a version."""


def own_bots(user: User) -> BotQuerySet:
    return visible_bots(user).owned_by(user)


def is_being_checked(version: Version) -> bool:
    return Check.objects.filter(version=version, status__in=Check.UNFINISHED).exists()
