"""The organiser's form, for a new tournament or a scheduled one."""

import copy
from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.accounts.authentication import signed_in
from arena.bots.models import Bot
from arena.ladder.selectors import leaderboard
from arena.leagues.access import organised_league
from arena.tournaments.access import organised_tournament
from arena.tournaments.forms import EditTournamentForm, TournamentForm
from arena.tournaments.models import Tournament
from arena.tournaments.selectors.estimate import estimate, suggestions
from arena.tournaments.services.entries import require_scheduled
from arena.tournaments.services.planning import (
    blank_tournament,
    create_tournament,
    drop_what_does_not_apply,
    edit_tournament,
)
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal
from tablic.tournament.plan import MAX_ENTRANTS

_LEEWAY = timedelta(minutes=5)
_TIMED = ("format", "cycles", "rounds", "playoff", "third_place", "deals", "target", "move_ms", "bank_ms")
_FIELD = ("entry", "entries_each", "top")


@login_required
def create(request: HttpRequest, slug: str) -> HttpResponse:
    return _form_page(request, blank_tournament(organised_league(signed_in(request), slug)))


@login_required
def edit(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = organised_tournament(signed_in(request), tournament_id)
    with refusal_as_message(request):
        require_scheduled(tournament)
        return _form_page(request, tournament)
    return redirect(tournament)


def _form_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form_class = EditTournamentForm if tournament.pk else TournamentForm
    user, form = signed_in(request), form_class(tournament, request.POST or None)
    is_valid = form.is_valid()
    if "estimate" in request.POST:
        return render(request, "tournaments/estimate.html", _forecast(form))
    if is_valid:
        try:
            if not tournament.pk:
                return redirect(create_tournament(user, tournament.league, form.settings(), _LEEWAY))
            edit_tournament(user, tournament, form.settings(), _LEEWAY)
            return redirect(tournament)
        except Refusal as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
    return render(
        request, "tournaments/form.html", {"form": form, "tournament": tournament, **_forecast(form)}
    )


def _forecast(form: TournamentForm) -> dict[str, Any]:
    """Estimates the duration from the fields that are valid so far."""
    given, draft = form.cleaned_data if form.is_bound else {}, copy.copy(form.tournament)
    for name in given.keys() & {*_TIMED, *_FIELD}:
        setattr(draft, name, given[name])
    drop_what_does_not_apply(draft)
    bots, size = _expected_field(draft, given.get("bots", form.initial["bots"]))
    if draft.entry == Tournament.Admission.SIGN_UP:
        size = given.get("expected") or size
    size, limit = min(size, MAX_ENTRANTS), timedelta(hours=given.get("hours") or 1)
    if size < draft.league.seating.sides:
        return {}
    return {"estimate": estimate(draft, bots, size), "suggestions": suggestions(draft, bots, size, limit)}


def _expected_field(draft: Tournament, chosen: Any) -> tuple[list[Bot], int]:
    league = draft.league
    if draft.entry == Tournament.Admission.LIST:
        bots = list(league.bots.filter(pk__in=chosen))
        return bots, len(bots)
    if draft.entry == Tournament.Admission.TOP:
        bots = [rating.version.bot for rating in leaderboard(league)[: draft.top or 0]]
        return bots, len(bots)
    members = league.bots.competing().exclude(owner=None)
    owned = members.order_by().values("owner").annotate(bots=Count("pk")).values_list("bots", flat=True)
    return list(members[:MAX_ENTRANTS]), sum(min(each, draft.entries_each) for each in owned)
