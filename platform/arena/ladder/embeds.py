"""A league's ratings on other sites: the leaderboard in a frame, and a bot's badge."""

import math
from typing import Any

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.template import Context
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from arena.accounts.authentication import viewer
from arena.bots.access import visible_bot
from arena.bots.models import Bot
from arena.ladder import selectors
from arena.ladder.rows import leaderboard_rows, with_their_bots
from arena.leagues.access import require_ratings, visible_league
from arena.leagues.models import League
from arena.web.addresses import site_address
from arena.web.embedding import embed_code_page, embeddable, embedded_page, for_every_reader
from arena.web.live import drawn_once, unchanged
from arena.web.numbers import whole_number

MAX_ROWS = 100
_LETTER_WIDTH, _PADDING, _MAX_LABEL_LENGTH = 6.6, 7, 30


def _public_league(slug: str) -> Any:
    league = visible_league(None, slug, League.objects.annotate(fits=F("ladder__fitted_revision")))
    require_ratings(None, league)
    return league


@embeddable
def leaderboard(request: HttpRequest, slug: str) -> HttpResponse:
    league = _public_league(slug)
    count = min(whole_number(request.GET.get("top")) or MAX_ROWS, MAX_ROWS)
    state = ("embedded leaderboard", league.pk, league.name, league.fits, count)

    def draw() -> str:
        ratings = list(with_their_bots(selectors.leaderboard(league))[: count + 1])
        rows = leaderboard_rows(ratings[:count], is_staff=False)
        context = {"league": league, "rows": rows, "has_more": len(ratings) > count}
        return render_to_string("ladder/embedded_board.html", context)

    return unchanged(request, state) or embedded_page(
        request,
        "ladder/embedded.html",
        title=league.name,
        path=league.get_absolute_url(),
        board=drawn_once(state, draw),
    )


def leaderboard_code(request: HttpRequest, slug: str) -> HttpResponse:
    league, path = _public_league(slug), reverse("leaderboard-embed", args=[slug])
    return embed_code_page(request, title=league.name, path=path, back=league.get_absolute_url(), height=420)


@for_every_reader
def badge(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(None, bot_id)
    label, (value, is_firm) = Truncator(bot.league.name).chars(_MAX_LABEL_LENGTH), _badge_text(bot)
    left, right = (math.ceil(_LETTER_WIDTH * len(text)) for text in (label, value))
    context = {
        "label": label,
        "value": value,
        "is_firm": is_firm,
        "padding": _PADDING,
        "label_width": left,
        "value_width": right,
        "divide": left + 2 * _PADDING,
        "value_start": left + 3 * _PADDING,
        "width": left + right + 4 * _PADDING,
    }
    headers = {"Cache-Control": "public, max-age=300"}
    return HttpResponse(render_to_string("ladder/badge.svg", context), "image/svg+xml", headers=headers)


def _badge_text(bot: Bot) -> tuple[str, bool]:
    """Returns a bot's rank and rating, and whether that is firm."""
    if not bot.league.shows_ratings_to(None):
        return _("rating hidden"), False
    if row := selectors.ranked().filter(version__bot=bot).first():
        return f"#{row.rank} · {row.elo:.0f}{'?' * row.provisional}", not row.provisional
    return _("not ranked"), False


def badge_panel(page: Context) -> dict[str, Any] | None:
    """Gives a bot's owners the Markdown for its badge."""
    bot, request = page["bot"], page["request"]
    if not (bot.league.is_public and bot.active_version_id and bot.is_owned_by(viewer(request))):
        return None
    site, path = site_address(request), f"{reverse('bot-badge', args=[bot.pk])}?lang={get_language()}"
    return {"badge": path, "markdown": f"[![Tablić]({site}{path})]({site}{bot.get_absolute_url()})"}
