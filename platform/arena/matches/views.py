from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.bots.access import can_see_private_details, visible_bot
from arena.bots.models import Bot
from arena.leagues.access import visible_league
from arena.leagues.views import league_page
from arena.matches.files import games_without_rounds, shown_log
from arena.matches.filtering import MatchFilter
from arena.matches.forms import OpponentsForm
from arena.matches.models import Match
from arena.matches.queueing import queue_friendly
from arena.matches.selectors import bot_matches_for, league_matches_for, visible_matches
from arena.web.pages import newest, refusal_as_message
from arena.web.refusal import Refusal, Unavailable

_FAULTS = {
    "timeout": pgettext_lazy("fault", "timeout"),
    "memory": pgettext_lazy("fault", "memory"),
    "output": pgettext_lazy("fault", "output"),
    "illegal": pgettext_lazy("fault", "illegal"),
    "crash": pgettext_lazy("fault", "crash"),
}


def league_matches(request: HttpRequest, slug: str) -> HttpResponse:
    user = viewer(request)
    league = visible_league(user, slug)
    listed = _filtered(request, league_matches_for(user, league))
    return league_page(request, "matches/league_matches.html", league, **listed)


def bot_matches(request: HttpRequest, bot_id: int) -> HttpResponse:
    user = viewer(request)
    bot = visible_bot(user, bot_id)
    listed = _filtered(request, bot_matches_for(user, bot_id), bot)
    return render(request, "matches/bot_matches.html", {"bot": bot, **listed})


def _filtered(request: HttpRequest, matches: QuerySet[Match], bot: Bot | None = None) -> dict[str, Any]:
    form = MatchFilter(request.GET, bot)
    return {"filter": form, "page": newest(request, form.narrow(matches))}


def match_page(request: HttpRequest, match_id: int) -> HttpResponse:
    user = viewer(request)
    match = get_object_or_404(visible_matches(user), pk=match_id)
    context: dict[str, object] = {
        "match": match,
        "own": [each for each in match.participants.all() if can_see_private_details(user, each.version.bot)],
        "organising": match.league.is_organised_by(user),
    }
    if match.is_finished:
        try:
            context["games"] = _game_rows(match)
        except Unavailable as cause:
            context["no_record"] = cause
    return render(request, "matches/match.html", context)


def _game_rows(match: Match) -> list[dict[str, Any]]:
    """Arranges each game by bot, since sides change from leg to leg."""
    rows = []
    for game in games_without_rounds(match):
        seats, fault = game["seats"], game["fault"]
        results = []
        for position in sorted(set(seats)):
            side = seats.index(position)
            usage = [used for bot, used in zip(seats, game["usage"], strict=True) if bot == position]
            results.append(
                {
                    "score": game["scores"][side],
                    "won": game["winner"] == side,
                    "led": side == 0,
                    "fault": _FAULTS[fault["kind"]] if fault and seats[fault["seat"]] == position else None,
                    "cpu_ms": sum(used["cpu_ms"] for used in usage),
                    "memory": max(used["peak_memory_mib"] or 0 for used in usage),
                }
            )
        rows.append({"deal": game["deal"] + 1, "results": results})
    return rows


@login_required
def log(request: HttpRequest, match_id: int, position: int) -> HttpResponse:
    match = get_object_or_404(visible_matches(viewer(request)), pk=match_id, status=Match.Status.FINISHED)
    participant = get_object_or_404(match.participants, position=position)
    if not can_see_private_details(viewer(request), participant.version.bot):
        raise PermissionDenied(_("Logs are shown to a bot's owner and the league's organisers."))
    return render(request, "matches/log.html", {"participant": participant, **shown_log(participant)})


@login_required
def new_friendly(request: HttpRequest, bot_id: int) -> HttpResponse:
    user = signed_in(request)
    bot = visible_bot(user, bot_id)
    context = {"bot": bot, "owned": bot.is_owned_by(user), "opponents": OpponentsForm(bot, user)}
    return render(request, "matches/new_friendly.html", context)


@require_POST
@login_required
def friendly(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(viewer(request), bot_id)
    form = OpponentsForm(bot, signed_in(request), request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            field = form[next(iter(form.errors))]
            if field.name.startswith("opponent"):
                raise Refusal(_("Choose opponents from this bot's league."))
            raise Refusal(f"{field.label}: {field.errors[0]}")
        deals, seed = form.cleaned_data["deals"], form.cleaned_data["seed"]
        return redirect(queue_friendly(signed_in(request), [bot, *form.chosen], deals, seed))
    return redirect("new-friendly", bot.pk)


@require_POST
@login_required
def play_again(request: HttpRequest, match_id: int) -> HttpResponse:
    """Queues a friendly match on a finished match's cards, between its bots' active versions."""
    match = get_object_or_404(visible_matches(viewer(request)), pk=match_id, status=Match.Status.FINISHED)
    bots = [each.version.bot for each in match.participants.all()]
    with refusal_as_message(request):
        return redirect(queue_friendly(signed_in(request), bots, seed=match.seed))
    return redirect(match)
