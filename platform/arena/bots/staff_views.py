"""What a league's staff do with its bots: disqualify them, make references, and download sources."""

from collections.abc import Callable, Iterable

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.bots.access import visible_bot
from arena.bots.forms import HouseBotsForm
from arena.bots.house import choose_house_bots
from arena.bots.models import Bot
from arena.bots.services import set_disqualified, set_reference
from arena.leagues import members
from arena.leagues.access import require_organiser, require_staff, staffed_league
from arena.leagues.services import change_league
from arena.leagues.views import league_page
from arena.web.confirming import confirmation
from arena.web.hooks import Hook
from arena.web.pages import page_of, refusal_as_message
from tablic.house import HOUSE_BOTS

DISQUALIFICATION_EFFECTS: Hook[Callable[[Bot], Iterable[str]]] = Hook()
"""Says in sentences what disqualifying a bot would do."""
AFTER_DISQUALIFYING: Hook[Callable[[Bot], None]] = Hook()
"""Is called once a bot's disqualification, or its reinstatement, is committed."""


@require_POST
@login_required
def disqualify(request: HttpRequest, bot_id: int) -> HttpResponse:
    """Disqualifies a bot from its league, or reinstates it."""
    bot, disqualified = visible_bot(viewer(request), bot_id), request.POST.get("disqualified") == "yes"
    require_organiser(viewer(request), bot.league)
    if disqualified:
        question = _("Disqualify %(bot)s (%(owner)s)?") % {"bot": bot, "owner": bot.shown_owner}
        effects, back = _effects_of_disqualifying(bot), bot.get_absolute_url()
        if page := confirmation(request, question, effects=effects, button=_("Disqualify"), back=back):
            return page
    with refusal_as_message(request):
        set_disqualified(bot, disqualified, signed_in(request))
    for follow_up in AFTER_DISQUALIFYING:
        follow_up(bot)
    return redirect(bot)


def _effects_of_disqualifying(bot: Bot) -> list[str]:
    return [
        _("It stops playing, and the ratings are fitted without its games, until you reinstate it."),
        *(effect for effects_on in DISQUALIFICATION_EFFECTS for effect in effects_on(bot)),
    ]


@login_required
def reference_bots(request: HttpRequest, slug: str) -> HttpResponse:
    """Lists the staff's bots, and lets organisers choose the house bots."""
    user = signed_in(request)
    league = staffed_league(user, slug)
    chosen = [name for name in HOUSE_BOTS if name not in league.house_bots_left_out]
    form = HouseBotsForm(
        request.POST or None, initial={"house_bots": chosen, "refuses_copies": league.refuses_copies}
    )
    if form.is_valid():
        require_organiser(user, league)
        with refusal_as_message(request):
            choose_house_bots(user, league, form.cleaned_data["house_bots"])
            change_league(user, league, {"refuses_copies": form.cleaned_data["refuses_copies"]})
        return redirect("reference-bots", slug)
    staff = members.members(league).exclude(pk__in=members.players(league)).values("user")
    bots = league.bots.filter(Q(owner__in=staff) | Q(is_reference=True)).select_related("owner")
    return league_page(request, "bots/reference_bots.html", league, form=form, page=page_of(request, bots))


@require_POST
@login_required
def make_reference(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(viewer(request), bot_id)
    require_staff(viewer(request), bot.league)
    with refusal_as_message(request):
        set_reference(signed_in(request), bot, request.POST.get("reference") == "yes")
    return redirect("reference-bots", bot.league.slug)


@login_required
def sources(request: HttpRequest, slug: str) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    disqualified = league.bots.filter(disqualified=True).select_related("owner")
    return league_page(request, "bots/sources.html", league, page=page_of(request, disqualified))
