"""An evening's page, a deal's, and a league's list of evenings."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from arena.accounts.authentication import viewer
from arena.evenings import selectors
from arena.evenings.access import may_play, visible_evenings
from arena.evenings.closing import up_to_date
from arena.evenings.daily import daily_opponent
from arena.evenings.models import Evening
from arena.evenings.playing import next_table
from arena.evenings.scoring import worst_lead
from arena.leagues import calendar
from arena.leagues.access import visible_league
from arena.leagues.notices import mark_as_read
from arena.leagues.views import league_page
from arena.play.access import person_asking
from arena.play.replaying import viewer_context
from arena.web.live import is_poll, unchanged
from arena.web.numbers import whole_number
from arena.web.pages import page_of, refusal_as_message
from arena.web.refusal import Unavailable

MAX_ROWS = 200


def visible_evening(request: HttpRequest, evening_id: int, **only: Any) -> Evening:
    return up_to_date(get_object_or_404(visible_evenings(viewer(request)), pk=evening_id, **only))


def league_evenings(request: HttpRequest, slug: str) -> HttpResponse:
    user = viewer(request)
    league = visible_league(user, slug)
    evenings = league.evenings.filter(day=None).select_related("version__bot")
    return league_page(
        request,
        "evenings/league.html",
        league,
        daily_opponent=daily_opponent(league),
        coming=evenings.filter(status__in=Evening.UNFINISHED).order_by("starts_at", "pk"),
        page=page_of(request, evenings.exclude(status__in=Evening.UNFINISHED), 20),
        feed=reverse("tournament-calendar", args=[slug]) + calendar.key_query(league, user),
    )


@never_cache
def evening_page(request: HttpRequest, evening_id: int) -> HttpResponse:
    person, evening = person_asking(request), visible_evening(request, evening_id, day=None)
    if answer := unchanged(request, selectors.state_of(evening)):
        return answer
    if person.user and not is_poll(request):
        mark_as_read(person.user, evening.get_absolute_url())
    organising = evening.league.is_organised_by(person.user) and not evening.league.archived_at
    context = {
        "organising": organising,
        "standings": selectors.standings(evening, with_struck=organising),
        "deals": selectors.deal_summaries(evening, person, range(evening.deals)),
        "forfeit": worst_lead(evening.league),
    }
    return render(request, "evenings/evening.html", _own_part(request, evening) | context)


@never_cache
def deal_page(request: HttpRequest, evening_id: int, number: int) -> HttpResponse:
    evening = visible_evening(request, evening_id)
    if answer := unchanged(request, selectors.state_of(evening)):
        return answer
    context = _own_part(request, evening) | deal_table(_summary(request, evening, number))
    return render(request, "evenings/deal.html", context)


def deal_table(deal: selectors.DealSummary) -> dict[str, Any]:
    return {
        "deal": deal,
        "rows": [row for line, row in enumerate(deal.rows) if line < MAX_ROWS or row.is_own],
    }


@ensure_csrf_cookie
def replay(request: HttpRequest, evening_id: int, number: int) -> HttpResponse:
    """Shows one or two people's or bots' games of a deal."""
    evening = visible_evening(request, evening_id)
    deal = _summary(request, evening, number)
    if not evening.is_closed:
        raise Unavailable(
            _("Others can still play these cards. The game can be watched once play has closed.")
        )
    scores = {row.score.pk: row.score for row in deal.rows}
    chosen = (scores.get(whole_number(each) or 0) for each in request.GET.getlist("of")[:2])
    games = [score.game for score in dict.fromkeys(chosen) if score and score.game]
    if not games:
        raise Http404
    context = viewer_context(request, games, evening.seat_in(number - 1))
    return render(request, "evenings/replay.html", context | {"evening": evening, "deal": deal})


@require_POST
def play(request: HttpRequest, evening_id: int) -> HttpResponse:
    person, evening = person_asking(request), visible_evening(request, evening_id, day=None)
    if person.user is None:
        return redirect_to_login(evening.get_absolute_url())
    with refusal_as_message(request):
        return redirect(next_table(person, evening))
    return redirect(evening)


def _summary(request: HttpRequest, evening: Evening, number: int) -> selectors.DealSummary:
    if not 1 <= number <= evening.deals:
        raise Http404
    return selectors.deal_summaries(evening, person_asking(request), [number - 1])[0]


def _own_part(request: HttpRequest, evening: Evening) -> dict[str, Any]:
    own = selectors.own_attendee(evening, person_asking(request))
    return {
        "evening": evening,
        "own": own,
        "may_play": may_play(viewer(request), evening),
        "next_deal": selectors.next_deal(evening, own),
    }
