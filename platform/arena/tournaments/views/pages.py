"""A tournament's own pages."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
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
from arena.tournaments.selectors import diagrams
from arena.tournaments.selectors.pairings import paired_rounds, round_of, stage_name
from arena.tournaments.selectors.receipts import entrants, listed_entries
from arena.tournaments.selectors.results import Results
from arena.tournaments.services.actions import is_round_over
from arena.tournaments.services.entries import takes_sign_ups
from arena.translation.phrases import moment
from arena.web.pages import page_of

_CROSSTABLE_ROWS = 32
_SHOWN_STUCK = 20


def _results(request: HttpRequest, tournament_id: int) -> Results:
    user = viewer(request)
    return Results.asked_for(user, visible_tournament(user, tournament_id), request.GET.get("peek"))


def _page(request: HttpRequest, name: str, results: Results, **context: object) -> HttpResponse:
    tournament, user = results.tournament, viewer(request)
    organising = tournament.league.is_organised_by(user)
    next_round = tournament.revealed_rounds + 1
    frame = {
        "tournament": tournament,
        "results": results,
        "peek": "?peek=1" if results.peeking else "",
        "organising": organising,
        "is_staff": tournament.league.is_staffed_by(user),
        "can_reveal": organising and tournament.hidden and is_round_over(tournament, next_round),
        "next_round": next_round,
        "changes": tournament.status in Tournament.UNFINISHED or tournament.hidden,
        "seconds": 2 + tournament.size**2 // 10_000,  # a huge round robin takes a while to rank
    }
    return render(request, f"tournaments/{name}.html", frame | context)


def overview(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results, user = _results(request, tournament_id), viewer(request)
    tournament = results.tournament
    own = (
        listed_entries(tournament).filter(bot__in=tournament.league.bots.all().owned_by(user)) if user else []
    )
    context = {
        "page": Paginator(results.rows, 128).get_page(request.GET.get("page")),
        "entered": listed_entries(tournament) if not tournament.size else [],
        "own": entrants(user, list(own)),
        "takes_sign_ups": takes_sign_ups(tournament),
        "events": results.events[:10],
        "blockages": blockages(tournament),
        **_waiting(results),
    }
    if user:
        if takes_sign_ups(tournament):
            context["may_enter"] = _not_entered(tournament, user)
        if tournament.league.is_organised_by(user) and tournament.is_live:
            stuck = with_bots(stuck_matches(tournament).select_related("fixture"))
            context |= {"stuck": stuck[:_SHOWN_STUCK], "more_stuck": stuck[_SHOWN_STUCK:].count()}
        mark_as_read(user, tournament.get_absolute_url())  # this page says all that they say
    return _page(request, "overview", results, **context)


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
    first = tournament.fixtures.filter(decided_at=None).first() if tournament.is_live else None
    if first is None or first.round > results.known_rounds + 1:
        return {}
    opening = opens_at(tournament, first.round)
    return {"current_round": first.round, "countdown": opening if opening and opening > now else None}


def _not_entered(tournament: Tournament, owner: User | None = None) -> list[tuple[int, str]]:
    bots = offered_bots(tournament.league).exclude(pk__in=tournament.entries.values("bot"))
    if owner:
        bots = bots.filter(pk__in=tournament.league.bots.all().owned_by(owner))
    return [(bot.pk, bot_label(bot)) for bot in bots]


def rounds(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results = _results(request, tournament_id)
    numbers, asked = paired_rounds(results), request.GET.get("round")
    known = results.stored_fixtures.filter(round__lte=results.known_rounds)
    under_way = known.filter(decided_at=None).first() or known.last()
    number = next((each for each in numbers if str(each) == asked), under_way.round if under_way else 1)
    shown = round_of(results, number)
    listed = [(stage_name(results, each.part, number), each) for each in shown.pairings]
    is_later = shown.opens_at is not None and shown.opens_at > timezone.now()
    return _page(request, "rounds", results, numbers=numbers, round=shown, listed=listed, is_later=is_later)


def crosstable(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results = _results(request, tournament_id)
    if not results.tournament.system.has_group:
        raise Http404
    page = Paginator(results.rows, _CROSSTABLE_ROWS).get_page(request.GET.get("page"))
    columns, rows = diagrams.crosstable(results, list(page))
    return _page(request, "crosstable", results, page=page, columns=columns, rows=rows)


def bracket(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results = _results(request, tournament_id)
    if not results.tournament.has_knockout:
        raise Http404
    trees = diagrams.bracket_trees(results) if results.knockout_order else []
    return _page(request, "bracket", results, trees=trees)


def entries(request: HttpRequest, tournament_id: int) -> HttpResponse:
    results, user = _results(request, tournament_id), viewer(request)
    tournament = results.tournament
    page = page_of(request, listed_entries(tournament), 128)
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
    return _page(request, "log", results, page=page_of(request, results.events, 100))
