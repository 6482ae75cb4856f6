from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from arena.accounts.authentication import viewer
from arena.leagues.forms import SettingsForm
from arena.leagues.models import League
from tablic.deck import DECK


def rules(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_object_or_404(League, slug=slug)
    scoring: dict[int, list[str]] = {}
    for card in DECK:
        if points := league.rules.points[card]:
            scoring.setdefault(points, []).append(card.pretty)
    context = {
        "league": league,
        "values": [(rank.replace("T", "10"), values) for rank, values in league.rules.values.items()],
        "scoring": sorted(scoring.items(), reverse=True),
        "organising": league.is_organised_by(viewer(request)),
    }
    return render(request, "leagues/rules.html", context)


@login_required
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_object_or_404(League, slug=slug)
    if not league.is_organised_by(viewer(request)):
        raise PermissionDenied("Only this league's organisers can change it.")
    form = SettingsForm(request.POST or None, instance=League.objects.get(pk=league.pk))
    if form.is_valid():
        form.save()
        messages.success(request, "Saved. The new limits hold from the next match on.")
        return redirect("rules", slug)
    return render(request, "leagues/settings.html", {"league": league, "form": form})
