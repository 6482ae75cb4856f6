"""The pages that show ratings. A bot's page is here too, since it needs every app below."""

from collections.abc import Sequence

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from arena.accounts.authentication import signed_in, viewer
from arena.bots.models import Bot, Version
from arena.ladder.models import PROVISIONAL_GAMES, Rating
from arena.ladder.selectors import leaderboard
from arena.leagues.models import League
from arena.matches.forms import OpponentsForm
from arena.matches.models import Participant
from arena.matches.selectors import matches_of
from arena.web.pages import page_of


def leaderboard_page(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_object_or_404(League, slug=slug)
    page = page_of(request, leaderboard(league), 100)
    context = {
        "league": league,
        "page": page,
        "rows": _with_bars(list(page)),
        "unrated": league.bots.filter(active_version__isnull=False, active_version__rating__isnull=True)[:20],
        "provisional_games": PROVISIONAL_GAMES,
    }
    return render(request, "ladder/leaderboard.html", context)


def _with_bars(ratings: Sequence[Rating]) -> list[tuple[Rating, dict[str, str]]]:
    """Each interval as percentages of a scale that the page's rows share."""
    left = min((rating.low for rating in ratings), default=0)
    span = max((rating.high for rating in ratings), default=0) - left or 1
    return [
        (
            rating,
            {end: f"{2 + 96 * (getattr(rating, end) - left) / span:.1f}%" for end in ("low", "elo", "high")},
        )
        for rating in ratings
    ]


def bot_page(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot, user = get_object_or_404(Bot, pk=bot_id), viewer(request)
    versions = bot.versions.select_related("source", "rating")
    confided = bot.confides_in(user)
    faulted = Participant.objects.filter(version=bot.active_version, faults__gt=0).order_by("match")
    context = {
        "bot": bot,
        "owned": bot.is_owned_by(user),
        "confided": confided,
        "shows_source": bot.shows_source_to(user),
        "rating": Rating.objects.filter(version=bot.active_version).first(),
        "page": page_of(request, versions.order_by("-number"), 10),
        "latest": versions.order_by("chosen_at").last(),
        "last_faulted": faulted.last() if confided else None,
        "matches": matches_of(bot.pk)[:10],
        "opponents": OpponentsForm(bot),
    }
    return render(request, "ladder/bot.html", context)


@login_required
def my_bots(request: HttpRequest) -> HttpResponse:
    bots = list(signed_in(request).bots.select_related("league", "active_version__rating"))
    versions = Version.objects.filter(bot__in=bots).order_by("chosen_at").only("bot", "number", "status")
    latest = {version.bot_id: version for version in versions}
    return render(request, "ladder/my_bots.html", {"rows": [(bot, latest[bot.pk]) for bot in bots]})
