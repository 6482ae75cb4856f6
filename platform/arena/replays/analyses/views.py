from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy

from arena.accounts.authentication import signed_in
from arena.bots.models import Version
from arena.replays.analyses.selectors import analysed_version, latest_analysis, opponents_in, places_played
from arena.replays.analyses.services import ask_for_analysis, is_outdated
from arena.replays.models import Analysis
from arena.replays.showing import site_words
from arena.web.live import unchanged
from arena.web.pages import refusal_as_message
from tablic import card, cards
from tablic.breakdown import SOURCES, STAGES, Account, added_up

_TITLES = {
    "cards": gettext_lazy("Cards that score"),
    "most_cards": gettext_lazy("Most cards"),
    "sweeps": gettext_lazy("Sweeps, made and given"),
    "challenges": gettext_lazy("Taken when challenged"),
    "1-12": gettext_lazy("Moves 1–12"),
    "13-24": gettext_lazy("Moves 13–24"),
    "25-36": gettext_lazy("Moves 25–36"),
    "37-48": gettext_lazy("Moves 37–48"),
    "end": gettext_lazy("The round's end"),
}
_VERSIONS = 12
_FULL_BAR = 0.5
"""The smallest lead, in points a round, that can fill a bar, so that a slight lead looks slight."""


@login_required
def analysis_page(request: HttpRequest, bot_id: int, number: int) -> HttpResponse:
    version = analysed_version(signed_in(request), bot_id, number)
    if request.method == "POST":
        with refusal_as_message(request):
            ask_for_analysis(signed_in(request), version)
        return redirect(request.path)
    analysis = latest_analysis(version)
    state = analysis and (analysis.pk, analysis.is_unfinished, analysis.games, analysis.reviewed)
    if answer := unchanged(request, state):
        return answer
    context = {
        "version": version,
        "versions": version.bot.versions.filter(status=Version.Status.READY).order_by("-number")[:_VERSIONS],
        "analysis": analysis,
        "can_ask": is_outdated(analysis) if analysis else places_played(version).exists(),
    }
    if analysis and analysis.games:
        context |= _findings(analysis, request.GET.get("against", ""))
    return render(request, "replays/analysis.html", context)


def _findings(analysis: Analysis, against: str) -> dict[str, Any]:
    opponents = opponents_in(analysis)
    chosen = next((each for each in opponents if str(each.bot.pk) == against), None)
    account = chosen.account if chosen else added_up(each.account for each in opponents)
    return {
        "chosen": chosen and chosen.bot,
        "account": account,
        "sources": _bars(account, SOURCES),
        "stages": _bars(account, STAGES),
        "columns": [_TITLES[name] for name in SOURCES],
        "opponents": [(*each, [each.account.line(name) for name in SOURCES]) for each in opponents],
        "mistakes": [_shown(mistake) for mistake in analysis.mistakes],
    }


def _bars(account: Account, names: tuple[str, ...]) -> list[dict[str, Any]]:
    """Gives each line the end of its bar, as a percentage, on a scale that all the page's bars share."""
    full = max(_FULL_BAR, *(abs(account.line(name).lead) for name in _TITLES))
    lines = map(account.line, names)
    return [{"title": _TITLES[each.name], "line": each, "end": 50 + 50 * each.lead / full} for each in lines]


def _shown(mistake: dict[str, Any]) -> dict[str, Any]:
    place = {"game": mistake["game"] + 1, "round": mistake["round"] + 1, "move": mistake["move"] + 1}
    fragment = "&".join(f"{name}={value}" for name, value in (place | {"seat": mistake["seat"]}).items())
    at = "&at=challenge" if mistake["kind"] == "challenge" else ""
    return mistake | {
        **place,
        "url": f"{reverse('replay', args=[mistake['match']])}#{fragment}{at}",
        "card": card(mistake["played"]["card"]).pretty,
        "take": _pretty(mistake["played"]["take"]),
        "advice": _advice(mistake),
    }


def _advice(mistake: dict[str, Any]) -> str:
    if not (better := mistake["better"]):
        return str(site_words()["betterAllow" if mistake["kind"] == "challenge" else "betterChallenge"])
    text = str(site_words()["betterTake" if better["take"] else "betterLayDown"])
    return text % {"card": card(better["card"]).pretty, "cards": _pretty(better["take"])}


def _pretty(names: list[str]) -> str:
    return " ".join(each.pretty for each in cards(names))
