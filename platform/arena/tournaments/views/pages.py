"""A tournament's own pages."""

from collections.abc import Callable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import get_template
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.bots.models import Version
from arena.leagues.notices import mark_as_read
from arena.matches.selectors import with_bots
from arena.tournaments.access import visible_tournament
from arena.tournaments.forms import bot_label, offered_bots
from arena.tournaments.models import Tournament
from arena.tournaments.running.blockages import blockages, checks_awaited, stuck_matches
from arena.tournaments.running.queueing import opens_at
from arena.tournaments.selectors.crosstable import all_columns, crosstable_rows
from arena.tournaments.selectors.diagrams import bracket_trees
from arena.tournaments.selectors.pairings import known_opening, paired_rounds, pairings_of, stage_name
from arena.tournaments.selectors.progress import first_undecided_round, progress
from arena.tournaments.selectors.receipts import entrants, listed_entries
from arena.tournaments.selectors.results import Results
from arena.tournaments.services.entries import takes_sign_ups
from arena.tournaments.services.revealing import is_round_over
from arena.tournaments.views.live import live_page
from arena.translation.phrases import moment
from arena.web.pages import page_of
from tablic.tournament.fixture import Part

_STANDINGS_ROWS, _CROSSTABLE_SIDE, _PAIRINGS, _ENTRIES = 100, 32, 32, 32
_SHOWN_STUCK, _MAX_SIZE_FOR_FAST_POLLS = 20, 32
Context = Callable[[], dict[str, Any]]


def _results(request: HttpRequest, tournament_id: int) -> Results:
    user = viewer(request)
    return Results.asked_for(user, visible_tournament(user, tournament_id), request.GET.get("peek"))


def _about(results: Results) -> dict[str, Any]:
    return {
        "tournament": results.tournament,
        "results": results,
        "peek": "?peek=1" if results.peeking else "",
    }


def _page(request: HttpRequest, name: str, results: Results, **context: object) -> HttpResponse:
    tournament, user = results.tournament, viewer(request)
    organising = tournament.league.is_organised_by(user)
    next_round = tournament.revealed_rounds + 1
    frame = {
        "organising": organising,
        "is_staff": tournament.league.is_staffed_by(user),
        "can_reveal": organising and tournament.hidden and is_round_over(tournament, next_round),
        "next_round": next_round,
        "changes": tournament.status in Tournament.UNFINISHED or tournament.hidden or results.lags,
        "seconds": 3 if tournament.size <= _MAX_SIZE_FOR_FAST_POLLS else 5,
    }
    return render(request, f"tournaments/{name}.html", _about(results) | frame | context)


def _play(request: HttpRequest, name: str, results: Results, context: Context) -> Callable[[], str]:
    """Returns a function that renders the part shared by all readers.

    Its template may use only the request's URL.
    """

    def draw() -> str:
        template = get_template(f"tournaments/play/{name}.html")
        return template.render(_about(results) | context() | {"user": None}, request)

    return draw


def _tab(
    request: HttpRequest, name: str, results: Results, context: Context, *, follows_games: bool = False
) -> HttpResponse:
    return live_page(
        request,
        results.tournament,
        _play(request, name, results, context),
        lambda play: _page(request, "tab", results, play=play),
        follows_games=follows_games,
    )


def overview(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results = _results(request, tournament_id)
    tournament = results.tournament

    def standings() -> dict[str, Any]:
        page = Paginator(results.ranking.standings, _STANDINGS_ROWS).get_page(request.GET.get("page"))
        return {
            "page": page,
            "rows": results.shown_rows(list(page)),
            "progress": progress(tournament) if tournament.is_live else None,
            **_waiting(results),
        }

    return live_page(
        request,
        tournament,
        _play(request, "overview", results, standings) if tournament.size else None,
        lambda play: _page(
            request, "overview", results, play=play, **_around_the_standings(request, results)
        ),
    )


def _around_the_standings(request: HttpRequest, results: Results) -> dict[str, Any]:
    tournament, user = results.tournament, viewer(request)
    own = (
        listed_entries(tournament).filter(bot__in=tournament.league.bots.all().owned_by(user)) if user else []
    )
    context: dict[str, Any] = {
        "own": entrants(user, list(own)),
        "takes_sign_ups": takes_sign_ups(tournament),
        "events": results.events[:10],
        "blockages": blockages(tournament),
    }
    if not tournament.size:
        context |= {
            "entered": tournament.entries.select_related("bot__owner").order_by("id"),
            **_waiting(results),
        }
    if user:
        if takes_sign_ups(tournament):
            context["may_enter"] = _not_entered(tournament, user)
        if tournament.league.is_organised_by(user) and tournament.is_live:
            context |= _stuck(results)
        mark_as_read(user, tournament.get_absolute_url(), keep_lasting=True)  # this page says the others
    return context


def _stuck(results: Results) -> dict[str, Any]:
    """Lists the blocked matches, without those whose pairing would give a hidden result away."""
    blocked = stuck_matches(results.tournament)
    paired_openly = Q(fixture__round__lte=results.known_rounds + 1)
    if not results.tournament.system.pairs_by_results:
        paired_openly |= Q(fixture__part=Part.GROUP)
    stuck = with_bots(blocked.filter(paired_openly).select_related("fixture"))
    return {
        "stuck": stuck[:_SHOWN_STUCK],
        "more_stuck": stuck[_SHOWN_STUCK:].count(),
        "has_hidden_stuck": not results.is_whole and blocked.exclude(paired_openly).exists(),
    }


def _waiting(results: Results) -> dict[str, Any]:
    """Gives the next instant to count down to, or else the reason for the wait."""
    tournament, now = results.tournament, timezone.now()
    if tournament.is_scheduled:
        start = tournament.expected_start
        if start > max(now, tournament.starts_at):
            why = gettext("The start waits for an extended deadline, %(time)s.")
            return {"countdown": start, "delay": why % {"time": moment(start)}}
        if start > now:
            return {"countdown": start}
        checking = gettext("The start waits for the checks of uploads that arrived in time.")
        return {"delay": checking if checks_awaited(tournament) else gettext("It is about to start.")}
    number = first_undecided_round(tournament) if tournament.is_live else None
    if number is None or number > results.known_rounds + 1:
        return {}
    opening = opens_at(tournament, number)
    is_ahead = opening and opening > now and not tournament.is_paused
    return {"current_round": number, "countdown": opening if is_ahead else None}


def _not_entered(tournament: Tournament, owner: User | None = None) -> list[tuple[int, str]]:
    bots = offered_bots(tournament.league).exclude(pk__in=tournament.entries.values("bot"))
    if owner:
        bots = bots.filter(pk__in=tournament.league.bots.all().owned_by(owner))
    return [(bot.pk, bot_label(bot)) for bot in bots]


def rounds(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results = _results(request, tournament_id)
    shows_play = results.tournament.is_live and results.is_whole
    return _tab(request, "rounds", results, lambda: _round(request, results), follows_games=shows_play)


def _round(request: HttpRequest, results: Results) -> dict[str, Any]:
    numbers, asked = paired_rounds(results), request.GET.get("round")
    known = [each for each in numbers if each <= results.known_rounds + bool(results.horizon.fixtures)]
    under_way = first_undecided_round(results.tournament)
    usual = under_way if under_way and under_way in known else max(known, default=1)
    number = next((each for each in numbers if str(each) == asked), usual)
    page = page_of(request, results.stored_fixtures.filter(round=number), _PAIRINGS)
    opening = known_opening(results, number)
    is_ahead = opening and opening > timezone.now() and results.tournament.status == Tournament.Status.RUNNING
    return {
        "numbers": numbers,
        "number": number,
        "page": page,
        "listed": [(stage_name(results, each.part, number), each) for each in pairings_of(results, page)],
        "opens_at": opening if is_ahead else None,
    }


def crosstable(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results = _results(request, tournament_id)
    if not results.tournament.system.has_group:
        raise Http404

    def block() -> dict[str, Any]:
        if not results.tournament.size:
            return {}
        page = Paginator(results.ranking.standings, _CROSSTABLE_SIDE).get_page(request.GET.get("page"))
        blocks = Paginator(all_columns(results), _CROSSTABLE_SIDE)
        # In a round robin, those near each other in the standings are shown against each other.
        usual = 1 if results.plan.system.pairs_by_results else page.number
        columns = blocks.get_page(request.GET.get("columns", usual))
        rows = crosstable_rows(results, list(page), list(columns))
        return {"page": page, "blocks": blocks, "columns": columns, "rows": rows}

    return _tab(request, "crosstable", results, block)


def bracket(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results = _results(request, tournament_id)
    if not results.tournament.has_knockout:
        raise Http404
    return _tab(
        request,
        "bracket",
        results,
        lambda: {"trees": bracket_trees(results) if results.knockout_order else []},
    )


def entries(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results, user = _results(request, tournament_id), viewer(request)
    tournament = results.tournament
    page = page_of(request, listed_entries(tournament), _ENTRIES)
    listed, now = entrants(user, list(page)), timezone.now()
    changeable = [each.entry.bot_id for each in listed if each.is_own and now < each.entry.deadline]
    usable = Version.objects.filter(bot__in=changeable if tournament.is_scheduled else [])
    versions = list(usable.exclude(status=Version.Status.REJECTED).only("bot", "number").order_by("-number"))
    rows = [(each, [one.number for one in versions if one.bot_id == each.entry.bot_id]) for each in listed]
    may_add = tournament.is_scheduled and tournament.league.is_organised_by(user)
    may_enter = _not_entered(tournament) if may_add else []
    return _page(request, "entries", results, page=page, rows=rows, may_enter=may_enter)


def log(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results = _results(request, tournament_id)
    return live_page(
        request,
        results.tournament,
        None,
        lambda _: _page(request, "log", results, page=page_of(request, results.events, 100)),
    )
