"""The organiser's form and buttons."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.evenings import closing
from arena.evenings.forms import EditEveningForm, EveningForm
from arena.evenings.models import Evening
from arena.evenings.planning import create_evening, edit_evening
from arena.evenings.views.pages import visible_evening
from arena.leagues.access import organised_league, require_organiser
from arena.web.confirming import confirmation
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal


@login_required
def create(request: HttpRequest, slug: str) -> HttpResponse:
    return _form_page(request, Evening(league=organised_league(signed_in(request), slug)))


@login_required
def edit(request: HttpRequest, evening_id: int) -> HttpResponse:
    return _form_page(request, _organised_evening(request, evening_id))


def _form_page(request: HttpRequest, evening: Evening) -> HttpResponse:
    user = signed_in(request)
    form = (EditEveningForm if evening.pk else EveningForm)(user, evening, request.POST or None)
    if form.is_valid():
        try:
            if not evening.pk:
                return redirect(create_evening(user, evening.league, form.settings()))
            edit_evening(user, evening, form.settings())
            return redirect(evening)
        except Refusal as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
    return render(request, "evenings/form.html", {"form": form, "evening": evening})


@require_POST
@login_required
def press(request: HttpRequest, evening_id: int) -> HttpResponse:
    user, evening, sent = signed_in(request), _organised_evening(request, evening_id), request.POST
    actions = {
        "close": lambda: closing.close_now(user, evening),
        "cancel": lambda: closing.cancel(user, evening),
        "strike": lambda: closing.strike(
            user, evening, sent.get("member", ""), reason=sent.get("reason", "")
        ),
        "restore": lambda: closing.strike(user, evening, sent.get("member", ""), struck=False),
    }
    if (name := sent.get("act", "")) not in actions:
        raise Http404
    if name in ("close", "cancel") and (asked := _ask_first(request, evening, closes=name == "close")):
        return asked
    with refusal_as_message(request):
        actions[name]()
    return redirect(evening)


def _ask_first(request: HttpRequest, evening: Evening, *, closes: bool) -> HttpResponse | None:
    if closes:
        question, button = _("Close the evening %(name)s now?"), _("Close it now")
        effects = [_("The places are fixed, and the cards and the games become public.")]
        if playing := closing.games_of(evening).exclude(turn=None).count():
            text = ngettext(
                "%(count)s deal is being played, and is forfeited.",
                "%(count)s deals are being played, and are forfeited.",
                playing,
            )
            effects.append(text % {"count": playing})
    else:
        question, button = _("Cancel the evening %(name)s?"), _("Cancel the evening")
        effects = [_("Nobody can play it, and its results don't count.")]
        if evening.series_id:
            effects.append(_("The other dates of the series are not affected."))
    back = evening.get_absolute_url()
    return confirmation(request, question % {"name": evening.name}, effects=effects, button=button, back=back)


def _organised_evening(request: HttpRequest, evening_id: int) -> Evening:
    evening = visible_evening(request, evening_id, day=None)
    require_organiser(signed_in(request), evening.league)
    return evening
