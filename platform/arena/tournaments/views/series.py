"""A series' page, and its organisers' buttons."""

import re

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.leagues import calendar
from arena.leagues.access import require_organiser
from arena.series.points import read_points
from arena.tournaments.access import visible_series
from arena.tournaments.models import Tournament
from arena.tournaments.selectors.series import coming_dates, season_table, season_tournaments, seasons_of
from arena.tournaments.services import dates
from arena.tournaments.views.lists import with_winners
from arena.tournaments.views.questions import series_question
from arena.web.confirming import confirmation
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal
from arena.web.time_fields import read_local_time

_PAST_SHOWN = 20


def series_page(request: HttpRequest, series_id: int) -> HttpResponse:
    user = viewer(request)
    series = visible_series(user, series_id)
    league, seasons = series.league, seasons_of(series)
    season = next((each for each in seasons if str(each.number) == request.GET.get("season")), seasons[-1])
    context = {
        "series": series,
        "organising": league.is_organised_by(user) and not league.archived_at,
        "dates": coming_dates(series),
        "live": series.tournaments.filter(status__in=Tournament.LIVE),
        "season": season,
        "seasons": seasons,
        "page": Paginator(season_table(series, season), 100).get_page(request.GET.get("page")),
        "played": with_winners(season_tournaments(series, season))[:_PAST_SHOWN],
        "points": " ".join(f"{each:g}" for each in season.points),
        "feed": reverse("tournament-calendar", args=[league.slug]) + calendar.key_query(league, user),
    }
    return render(request, "tournaments/series.html", context)


@require_POST
@login_required
def press(request: HttpRequest, series_id: int) -> HttpResponse:
    user, sent = signed_in(request), request.POST
    series = visible_series(user, series_id)
    require_organiser(user, series.league)
    number = int(sent["date"]) if re.fullmatch("[0-9]{1,9}", sent.get("date", "")) else 0
    actions = {
        "move": lambda: dates.move_date(user, series, number, read_local_time(sent.get("starts_at", ""))),
        "skip": lambda: dates.skip_date(user, series, number),
        "restore": lambda: dates.restore_date(user, series, number),
        "end": lambda: dates.end_series(user, series),
        "points": lambda: dates.set_points(user, series, read_points(sent.get("points", ""))),
        "season": lambda: dates.start_season(user, series),
    }
    if (name := sent.get("act", "")) not in actions:
        raise Http404
    asked, back = series_question(name, series, number), series.get_absolute_url()
    if asked and (
        page := confirmation(request, asked.text, effects=asked.effects, button=asked.button, back=back)
    ):
        return page
    with refusal_as_message(request):
        try:
            actions[name]()
        except ValidationError as error:
            raise Refusal(error.messages[0]) from None
    return redirect(back)
