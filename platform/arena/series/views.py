"""A series' page, and its organisers' buttons."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.leagues import calendar
from arena.leagues.access import require_organiser
from arena.series import services
from arena.series.kinds import dates_of
from arena.series.models import Series
from arena.series.points import read_points
from arena.series.selectors import coming_dates, season_table, seasons_of, visible_series
from arena.translation.phrases import moment
from arena.web.confirming import confirmation
from arena.web.numbers import whole_number
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal
from arena.web.time_fields import read_local_time


def series_page(request: HttpRequest, series_id: int) -> HttpResponse:
    user = viewer(request)
    series = get_object_or_404(visible_series(user), pk=series_id)
    league, seasons = series.league, seasons_of(series)
    season = next((each for each in seasons if str(each.number) == request.GET.get("season")), seasons[-1])
    context = {
        "series": series,
        "kind": dates_of(series),
        "organising": league.is_organised_by(user) and not league.archived_at,
        "dates": coming_dates(series),
        "season": season,
        "seasons": seasons,
        "page": Paginator(season_table(series, season), 100).get_page(request.GET.get("page")),
        "points": " ".join(f"{each:g}" for each in season.points),
        "feed": reverse("tournament-calendar", args=[league.slug]) + calendar.key_query(league, user),
    }
    return render(request, "series/series.html", context)


@require_POST
@login_required
def press(request: HttpRequest, series_id: int) -> HttpResponse:
    user, sent = signed_in(request), request.POST
    series = get_object_or_404(visible_series(user), pk=series_id)
    require_organiser(user, series.league)
    number = whole_number(sent.get("date"), 10**9) or 0
    actions = {
        "move": lambda: services.move_date(user, series, number, read_local_time(sent.get("starts_at", ""))),
        "skip": lambda: services.skip_date(user, series, number),
        "restore": lambda: services.restore_date(user, series, number),
        "end": lambda: services.end_series(user, series),
        "points": lambda: services.set_points(user, series, read_points(sent.get("points", ""))),
        "season": lambda: services.start_season(user, series),
    }
    if (name := sent.get("act", "")) not in actions:
        raise Http404
    if asked := _ask_first(request, name, series, number):
        return asked
    with refusal_as_message(request):
        try:
            actions[name]()
        except ValidationError as error:
            raise Refusal(error.messages[0]) from None
    return redirect(series)


def _ask_first(request: HttpRequest, action: str, series: Series, number: int) -> HttpResponse | None:
    date = next((each for each in coming_dates(series) if each.number == number), None)
    told = [_("The entrants are told.")] if dates_of(series).has_entrants else []
    if action == "end":
        question, button = _("End the series %(name)s?") % {"name": series.name}, _("End the series")
        effects = [
            _("Its coming dates are cancelled."),
            *told,
            _("A date that has started goes on, and the season tables stay."),
        ]
    elif action == "season":
        question, button = _("Start a new season?"), _("Start a new season")
        effects = [_("Dates that start from now on count in a new table. The old one stays.")]
    elif action == "skip" and date:
        question, button = _("Skip %(time)s?") % {"time": moment(date.starts_at)}, _("Skip this date")
        effects = [
            *told,
            _("The other dates of the series are not affected."),
            _("You can restore it until its time has come."),
        ]
    else:
        return None
    return confirmation(request, question, effects=effects, button=button, back=series.get_absolute_url())
