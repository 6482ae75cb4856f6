"""A tournament's standings and bracket, in a frame on another site."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from arena.tournaments.access import visible_tournament
from arena.tournaments.models import Tournament
from arena.tournaments.selectors.diagrams import bracket_trees
from arena.tournaments.selectors.results import Results
from arena.web.embedding import embed_code_page, embeddable, embedded_page
from arena.web.live import drawn_once, unchanged

MAX_ROWS = 100


@embeddable
def standings(request: HttpRequest, tournament_id: int) -> HttpResponse:
    def rows(results: Results) -> dict[str, Any]:
        ranked = results.ranking.standings
        return {"rows": results.shown_rows(ranked[:MAX_ROWS]), "more": len(ranked[MAX_ROWS:])}

    return _embedded(request, visible_tournament(None, tournament_id), "standings", rows)


@embeddable
def bracket(request: HttpRequest, tournament_id: int) -> HttpResponse:
    def trees(results: Results) -> dict[str, Any]:
        return {"trees": bracket_trees(results) if results.knockout_order else []}

    return _embedded(request, _with_a_bracket(tournament_id), "bracket", trees)


def _embedded(
    request: HttpRequest, tournament: Tournament, name: str, context: Callable[[Results], dict[str, Any]]
) -> HttpResponse:
    state = (f"embedded {name}", tournament.pk, tournament.revision, tournament.ranked_revision)

    def draw() -> str:
        results = Results(tournament)
        about = {"tournament": tournament, "results": results}
        with timezone.override(tournament.zone):
            return render_to_string(f"tournaments/embedded/{name}.html", about | context(results))

    return unchanged(request, state) or embedded_page(
        request,
        "tournaments/embedded/page.html",
        title=tournament.name,
        path=tournament.get_absolute_url(),
        part=drawn_once(state, draw),
    )


def standings_code(request: HttpRequest, tournament_id: int) -> HttpResponse:
    return _code(request, visible_tournament(None, tournament_id), "standings-embed", height=460)


def bracket_code(request: HttpRequest, tournament_id: int) -> HttpResponse:
    return _code(request, _with_a_bracket(tournament_id), "bracket-embed", height=520)


def _code(request: HttpRequest, tournament: Tournament, route: str, height: int) -> HttpResponse:
    path, back = reverse(route, args=[tournament.pk]), tournament.get_absolute_url()
    return embed_code_page(request, title=tournament.name, path=path, back=back, height=height)


def _with_a_bracket(tournament_id: int) -> Tournament:
    tournament = visible_tournament(None, tournament_id)
    if not tournament.has_knockout:
        raise Http404
    return tournament
