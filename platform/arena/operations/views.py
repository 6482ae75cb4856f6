from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from arena.ladder.selectors import leaderboard
from arena.leagues.models import League
from arena.matches.selectors import matches_with_bots


def home(request: HttpRequest) -> HttpResponse:
    context = {
        "tops": [(league, leaderboard(league)[:5]) for league in League.objects.all()],
        "matches": matches_with_bots()[:8],
    }
    return render(request, "operations/home.html", context)


def health(request: HttpRequest) -> HttpResponse:
    try:
        ready = League.objects.exists()
    except DatabaseError:
        ready = False
    return JsonResponse({"ok": ready}, status=200 if ready else 503)
