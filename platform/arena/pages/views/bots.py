"""A bot's page, and the list of one's own bots."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from arena.accounts.authentication import signed_in, viewer
from arena.accounts.models import User
from arena.bots.access import can_see_private_details, can_see_source, visible_bot, visible_bots
from arena.bots.models import Bot, Version
from arena.bots.standing import require_changeable
from arena.bots.teams import removable_people
from arena.ladder import selectors
from arena.ladder.charts import history_chart, thinned
from arena.ladder.models import Rating
from arena.ladder.views import results_by_opponent
from arena.matches.forms import OpponentsForm
from arena.matches.models import Statistics
from arena.matches.selectors import bot_matches_for
from arena.web.live import unchanged
from arena.web.pages import page_of
from arena.web.refusal import Refusal

_OPPONENTS_SHOWN = 20


def bot_page(request: HttpRequest, bot_id: int) -> HttpResponse:
    user = viewer(request)
    bot = visible_bot(user, bot_id)
    versions = bot.versions.select_related("source", "rating")
    latest = versions.order_by("chosen_at").last()
    if latest and latest.status == Version.Status.CHECKING and (answer := unchanged(request, latest.pk)):
        return answer
    statistics = Statistics.objects.filter(version=bot.active_version).first()
    teammates = list(bot.teammates.all())
    context = {
        "bot": bot,
        "removable": removable_people(bot, user),
        "owners": _owners([bot.owner, *teammates]) if bot.owner else bot.shown_owner,
        "owned": bot.is_owned_by(user),
        "organising": bot.league.is_organised_by(user),
        "shows_private_details": can_see_private_details(user, bot),
        "shows_source": can_see_source(user, bot),
        "page": page_of(request, versions.order_by("-number"), 10),
        "latest": latest,
        "can_upload": bot.is_owned_by(user) and _is_open_to(user, bot),
        "last_faulted": statistics.last_faulted_id
        if statistics and can_see_private_details(user, bot)
        else None,
        "matches": bot_matches_for(user, bot.pk)[:10],
        "opponents": OpponentsForm(bot, user) if user else None,
    }
    if bot.league.shows_ratings_to(user):
        context |= {"shows_ratings": True, "statistics": statistics, **_ratings_of(bot)}
    return render(request, "pages/bot.html", context)


def _is_open_to(user: User | None, bot: Bot) -> bool:
    try:
        require_changeable(bot.league, bot, user)
    except Refusal:
        return False
    return True


def _owners(people: list[User]) -> SafeString:
    """Links each name to its page, which a deleted account doesn't have."""
    names = (
        format_html('<a href="{}"><bdi>{}</bdi></a>', reverse("person", args=[each.username]), each.username)
        if each.is_active
        else each.username
        for each in people
    )
    return format_html_join(", ", "{}", ([name] for name in names))


def _ratings_of(bot: Bot) -> dict[str, Any]:
    if bot.disqualified:
        return {}
    pairs = selectors.pairs_of(bot.active_version)
    opponents = pairs.count()
    return {
        "rating": Rating.objects.filter(version=bot.active_version).first(),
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
