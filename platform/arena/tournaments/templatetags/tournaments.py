"""What tournaments add to other apps' pages, and how their figures are written."""

from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.leagues.notices import unread_notices
from arena.tournaments.figures import fraction

register = template.Library()

_NOTICES, _TROPHIES = 2, 24


def _reader(context: template.Context) -> User | None:
    user = getattr(context.get("request"), "user", None)
    return user if isinstance(user, User) else None


@register.inclusion_tag("tournaments/notices.html", takes_context=True)
def tournament_notices(context: template.Context) -> dict[str, Any]:
    if not (user := _reader(context)):
        return {}
    unread = unread_notices(user)
    shown = list(unread[:_NOTICES])
    more = unread[_NOTICES:].count() if len(shown) == _NOTICES else 0
    return {"notices": shown, "more": more, "request": context["request"]}


@register.inclusion_tag("tournaments/trophies.html")
def trophies(bot: Bot) -> dict[str, Any]:
    won = bot.entries.filter(rank__lte=3).select_related("tournament")
    best_first = list(won.order_by("rank", "-tournament"))
    return {"trophies": best_first[:_TROPHIES], "more": best_first[_TROPHIES:]}


register.filter(fraction)


@register.filter
def rough(length: timedelta) -> str:
    seconds = length.total_seconds()
    if seconds < 100:
        return gettext("%(number)s s") % {"number": max(round(seconds), 1)}
    if seconds < 100 * 60:
        return gettext("%(number)s min") % {"number": round(seconds / 60)}
    return gettext("%(number)s h") % {"number": round(seconds / 3600)}


@register.filter
def seconds_until(moment: Any) -> int:
    """By the server's clock, since a reader's may be wrong."""
    return max(round((moment - timezone.now()).total_seconds()), 0)
