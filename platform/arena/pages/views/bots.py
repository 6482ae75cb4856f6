"""A bot's page, and the list of one's own bots."""

import time
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from arena.accounts.authentication import signed_in, viewer
from arena.accounts.models import User
from arena.bots.access import (
    can_see_private_details,
    can_see_settings,
    can_see_source,
    visible_bot,
    visible_bots,
)
from arena.bots.models import Bot, Version
from arena.bots.services import require_changeable
from arena.ladder import selectors
from arena.ladder.charts import history_chart, thinned
from arena.ladder.models import Rating
from arena.ladder.views import results_by_opponent
from arena.matches.models import Statistics
from arena.matches.selectors import bot_matches_for
from arena.matches.waits import end_of_check, end_of_first_match
from arena.pages.selectors import table_data
from arena.web.live import is_poll, unchanged
from arena.web.pages import page_of
from arena.web.refusal import Refusal
from tablic.viewer.cards import sprite

_OPPONENTS_SHOWN, _MATCHES_SHOWN = 20, 10


def bot_page(request: HttpRequest, bot_id: int) -> HttpResponse:
    user = viewer(request)
    bot = visible_bot(user, bot_id)
    versions = bot.versions.select_related("source", "rating")
    latest = versions.order_by("chosen_at").last()
    is_checking = latest is not None and latest.status == Version.Status.CHECKING
    minute = int(time.time() // 60)  # in which its expected end may have moved
    if latest and is_checking and (answer := unchanged(request, latest.pk, minute)):
        return answer
    matches = list(bot_matches_for(user, bot.pk)[:_MATCHES_SHOWN])
    statistics = Statistics.objects.filter(version=bot.active_version).first()
    context: dict[str, Any] = {
        "bot": bot,
        "seconds": 1 if is_checking else 2,
        "owners": _owners(bot),
        "owned": bot.is_owned_by(user),
        "has_settings": can_see_settings(user, bot),
        "is_playable": bot.active_version and not (bot.retired or bot.disqualified),
        "shows_private_details": can_see_private_details(user, bot),
        "shows_source": can_see_source(user, bot),
        "page": page_of(request, versions.order_by("-number"), 10),
        "latest": latest,
        "can_upload": bot.is_owned_by(user) and _may_upload(user, bot),
        "last_faulted": statistics.last_faulted_id
        if statistics and can_see_private_details(user, bot)
        else None,
        "matches": matches,
    }
    if latest and is_checking:
        context["end_of_check"] = end_of_check(latest)
    if bot.active_version and context["is_playable"] and not (statistics or bot.league.archived_at):
        context["end_of_first_match"] = end_of_first_match(bot.active_version)
    shown_match = next((each for each in matches if each.is_finished and each.record_path), None)
    if shown_match and not is_poll(request):
        context |= {"shown_match": shown_match, "table": table_data(shown_match), "sprite": sprite()}
    if bot.league.shows_ratings_to(user):
        context |= {"shows_ratings": True, "statistics": statistics, **_ratings_of(bot)}
    return render(request, "pages/bot.html", context)


def _may_upload(user: User | None, bot: Bot) -> bool:
    try:
        require_changeable(bot.league, bot, user)
    except Refusal:
        return False
    return True


def _owners(bot: Bot) -> str:
    if bot.owner is None:
        return bot.shown_owner
    return render_to_string("pages/bot/owners.html", {"people": [bot.owner, *bot.teammates.all()]})


def _ratings_of(bot: Bot) -> dict[str, Any]:
    if bot.disqualified:
        return {}
    pairs = selectors.pairs_of(bot.active_version)
    opponents = pairs.count()
    return {
        "rating": Rating.objects.filter(version=bot.active_version).first(),
        "row": selectors.ranked().filter(version__bot=bot).first(),
        "chart": history_chart(thinned(list(selectors.history(bot)))),
        "all_opponents": opponents if opponents > _OPPONENTS_SHOWN else None,
        **results_by_opponent(bot, pairs[:_OPPONENTS_SHOWN]),
    }


@login_required
def my_bots(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    page = page_of(request, visible_bots(user).owned_by(user).select_related("active_version__rating"), 100)
    versions = (
        Version.objects.filter(bot__in=list(page))
        .alias(last_upload=Max("uploads__pk", default=0))
        .order_by("last_upload", "number")
        .only("bot", "number", "status")
    )
    latest = {version.bot_id: version for version in versions}
    rows = [(bot, latest[bot.pk], bot.league.shows_ratings_to(user)) for bot in page]
    return render(request, "pages/my_bots.html", {"rows": rows, "page": page})
