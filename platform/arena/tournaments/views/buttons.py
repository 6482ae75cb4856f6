"""The buttons on a tournament's pages."""

from collections.abc import Callable
from functools import partial

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.accounts.models import User
from arena.leagues.models import Notice
from arena.tournaments.access import visible_tournament
from arena.tournaments.models import Tournament
from arena.tournaments.services import actions, entries
from arena.tournaments.services.categories import choose_open_categories
from arena.tournaments.services.revealing import reveal
from arena.tournaments.views.questions import question_before
from arena.web.confirming import confirmation
from arena.web.numbers import whole_number
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal
from arena.web.time_fields import read_local_time


@require_POST
@login_required
def press(request: HttpRequest, tournament_id: int) -> HttpResponse:
    user, name = signed_in(request), request.POST.get("act", "")
    tournament = visible_tournament(user, tournament_id)
    back = _back(request, tournament.get_absolute_url())
    if not (chosen := _actions(request, user, tournament).get(name)):
        raise Http404
    with refusal_as_message(request):
        asked = question_before(name, user, tournament, _optional(request, "bot"))
        if asked and (
            page := confirmation(request, asked.text, effects=asked.effects, button=asked.button, back=back)
        ):
            return page
        try:
            chosen()
        except ValidationError as error:
            raise Refusal(error.messages[0]) from None
    return redirect(back)


def _number(request: HttpRequest, name: str) -> int:
    if (number := whole_number(request.POST.get(name), 10**9)) is None:
        raise Refusal(gettext("Choose from the list."))
    return number


def _optional(request: HttpRequest, name: str) -> int | None:
    return _number(request, name) if request.POST.get(name) else None


def _actions(request: HttpRequest, user: User, tournament: Tournament) -> dict[str, Callable[[], object]]:
    number, optional = partial(_number, request), partial(_optional, request)

    def enter() -> None:
        entries.enter(user, tournament, get_object_or_404(tournament.league.bots, pk=number("bot")))

    def extend() -> None:
        entries.extend(user, tournament, number("bot"), read_local_time(request.POST.get("until", "")))

    def choose_categories() -> None:
        choose_open_categories(user, tournament, number("bot"), request.POST.getlist("category"))

    return {
        "categories": choose_categories,
        "start": lambda: actions.start_now(user, tournament),
        "pause": lambda: actions.pause(user, tournament),
        "resume": lambda: actions.resume(user, tournament),
        "cancel": lambda: actions.cancel(user, tournament),
        "cancel-series": lambda: actions.cancel(user, tournament, series=True),
        "reveal": lambda: reveal(user, tournament, up_to=optional("round")),
        "reveal-all": lambda: reveal(user, tournament, everything=True),
        "rerun": lambda: actions.rerun(user, tournament, number("match")),
        "award": lambda: actions.award(user, tournament, number("match"), optional("bot")),
        "enter": enter,
        "pin": lambda: entries.pin(user, tournament, number("bot"), optional("version")),
        "extend": extend,
        "withdraw": lambda: actions.withdraw(user, tournament, number("bot")),
        "withdraw-series": lambda: actions.withdraw(user, tournament, number("bot"), series=True),
        "disqualify": lambda: actions.disqualify(user, tournament, number("bot")),
    }


@require_POST
@login_required
def dismiss_notices(request: HttpRequest) -> HttpResponse:
    """Marks the named notices as read, or all of them."""
    unread = Notice.objects.filter(user=signed_in(request), read=False)
    named = list(filter(None, map(whole_number, request.POST.getlist("notice"))))
    if named and "all" not in request.POST:
        unread = unread.filter(pk__in=named)
    unread.update(read=True)
    return redirect(_back(request, reverse("tournaments")))


def _back(request: HttpRequest, otherwise: str) -> str:
    page = request.POST.get("next", "")
    is_ours = page.startswith("/") and page.isprintable() and url_has_allowed_host_and_scheme(page, None)
    return page if is_ours else otherwise
