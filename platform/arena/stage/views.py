"""The stage's page, the scene that every open copy of it asks for, and the presenter's clicks."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import npgettext, pgettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.stage.game import deciding_game
from arena.stage.models import Stage
from arena.stage.presenting import ACTS, click, stage_of
from arena.stage.scenes import results_shown, scene_context
from arena.stage.unattended import set_unattended
from arena.tournaments.access import visible_tournament
from arena.tournaments.running.queueing import opens_at
from arena.tournaments.selectors.results import Results
from arena.tournaments.services.revealing import still_to_show
from arena.web.addresses import qr_code, whole_address
from arena.web.live import drawn_once, stamp_of, unchanged
from arena.web.numbers import whole_number
from arena.web.pages import refusal_as_message
from tablic.viewer.cards import sprite
from tablic.viewer.words import viewer_words

_MODES = {"unattended": True, "attended": False}


class _StageView:
    """The stage as one reader sees it.

    If nothing is hidden and nobody presents, it shows the live results.
    """

    def __init__(self, request: HttpRequest, tournament_id: int) -> None:
        self.tournament = tournament = visible_tournament(viewer(request), tournament_id)
        self.stage = stage = stage_of(tournament)
        self.is_presenter = (
            tournament.league.is_organised_by(viewer(request)) and not tournament.league.archived_at
        )
        self._follows_results = not (stage.step or tournament.hidden or self.is_presenter)
        if self._follows_results and Results(tournament).is_final:
            stage.scene = Stage.Scene.PODIUM
        self._is_waiting = (
            tournament.is_live
            and stage.scene == Stage.Scene.BOARD
            and not still_to_show(tournament, stage.shown).filter(decided_at__isnull=False).exists()
        )
        opening = opens_at(tournament, stage.shown.rounds + 1) if self._is_waiting else None
        self._opens_at = opening if opening and opening > timezone.now() else None
        shows_stored_standings = self._follows_results or (
            tournament.is_slow_to_rank and not tournament.is_live
        )
        state = (
            (
                tournament.pk,
                tournament.logged,
                tournament.times_paired,
                stage.step,
                stage.shown,
                self._is_waiting,
                self._opens_at,
            ),
            shows_stored_standings and (tournament.revision, tournament.ranked_revision),
            self._follows_results,
        )
        self._state = ("stage", state)
        self.no_change = unchanged(request, state)
        self._stamp = stamp_of(request, state)

    def scene(self) -> dict[str, Any]:
        """Returns the scene, which is drawn once for the whole audience."""
        html = drawn_once(self._state, self._drawn)
        return {"stamp": self._stamp, "step": self.stage.step, "scene": self.stage.scene, "html": html}

    def _drawn(self) -> str:
        results = Results(self.tournament) if self._follows_results else results_shown(self.stage)
        context = scene_context(self.stage, results) | {
            "is_waiting": self._is_waiting and not self._follows_results,
            "opens_at": self._opens_at,
        }
        return render_to_string("stage/scene.html", context)

    def game(self, frames_had: int) -> dict[str, Any]:
        """Gives the game's further frames. The audience gets only those that the projector has shown."""
        fixture = self.stage.fixture if self.stage.scene == Stage.Scene.GAME else None
        if not (fixture and (game := deciding_game(fixture.match))):
            return {}
        elapsed = (timezone.now() - self.stage.since) // timedelta(milliseconds=1)
        frames = [each for each in game.frames[frames_had:] if self.is_presenter or each["at"] <= elapsed]
        told: dict[str, Any] = {"elapsed": elapsed, "frames": frames}
        if not frames_had:
            entries = Results(self.tournament).entries_of(fixture.entrants)
            names = [entries[fixture.entrants[bot]].name for bot in game.seats]
            told["players"] = {"names": names, "colours": game.seats[: len(fixture.entrants)]}
        return {"game": told}


@never_cache
def stage_page(request: HttpRequest, tournament_id: int) -> HttpResponse:
    seen = _StageView(request, tournament_id)
    address = whole_address(request, request.path)
    context = {
        "tournament": seen.tournament,
        "is_presenter": seen.is_presenter,
        "is_unattended": seen.stage.is_unattended,
        "shown": seen.scene(),
        "address": address,
        "qr_code": qr_code(address),
        "sprite": sprite(),
        "words": viewer_words(pgettext, npgettext),
    }
    return render(request, "stage/page.html", context)


@never_cache
def scene(request: HttpRequest, tournament_id: int) -> HttpResponse:
    """Answers a poll with what has changed.

    The page sends its number of `frames`, and whether it is `unattended`.
    """
    seen = _StageView(request, tournament_id)
    if seen.no_change:
        news = seen.game(whole_number(request.GET.get("frames")) or 0)
    else:
        news = seen.scene() | seen.game(0)
    if seen.is_presenter and (request.GET.get("unattended") == "true") != seen.stage.is_unattended:
        news["unattended"] = seen.stage.is_unattended
    return (
        JsonResponse(news, json_dumps_params={"separators": (",", ":")}) if news else HttpResponse(status=204)
    )


@require_POST
@login_required
def press(request: HttpRequest, tournament_id: int) -> HttpResponse:
    user, act, step = signed_in(request), request.POST.get("act", ""), whole_number(request.POST.get("step"))
    tournament = visible_tournament(user, tournament_id)
    if act not in _MODES and not (act in ACTS and step is not None):
        raise Http404
    with refusal_as_message(request):
        if act in _MODES:
            set_unattended(user, tournament, is_on=_MODES[act])
        else:
            click(user, tournament, act, step or 0)
    return redirect("tournament-stage", tournament_id)
