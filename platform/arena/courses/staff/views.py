from django.contrib.auth.decorators import login_required
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.accounts.models import folded
from arena.bots.access import visible_bot
from arena.bots.house import choose_house_bots
from arena.bots.models import Bot
from arena.bots.standing import set_disqualified, set_reference
from arena.courses.closing_runs import running
from arena.courses.closing_runs.forms import ClosingRunForm
from arena.courses.staff.forms import HouseBotsForm
from arena.courses.staff.removal import effects_of_removing, remove_member
from arena.leagues import members
from arena.leagues.access import organised_league, require_organiser, require_staff, staffed_league
from arena.leagues.log import log_of
from arena.leagues.models import League, Membership, Role
from arena.leagues.services import change_league
from arena.leagues.views import league_page
from arena.tournaments.models import Tournament
from arena.tournaments.running.advancing import advance_tournament
from arena.web.confirming import confirmation
from arena.web.pages import page_of, refusal_as_message
from arena.web.refusal import Refusal
from tablic.house import HOUSE_BOTS


@login_required
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    form = ClosingRunForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect(running.start_closing_run(signed_in(request), league, form.cleaned_data["games"]))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return league_page(
        request,
        "courses/manage.html",
        league,
        form=form,
        runs=league.closing_runs.all(),
        page=page_of(request, _listed_members(league, request.GET.get("search", ""))),
        is_owner=league.is_owned_by(viewer(request)),
        disqualified=league.bots.filter(disqualified=True).select_related("owner"),
        invitation=request.build_absolute_uri(league.invitation_path),
    )


def _listed_members(league: League, search: str) -> QuerySet[Membership]:
    """Lists the staff first."""
    found = members.members(league).order_by("-is_owner", "-is_organiser", "-is_assistant", "pk")
    return (
        found.filter(user__folded_name__contains=folded(search.strip()))
        if search.strip() and search.isprintable()
        else found
    )


@require_POST
@login_required
def change_member(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    membership = get_object_or_404(league.memberships, pk=membership_id)
    is_oneself, back = membership.user == request.user, reverse("manage", args=[slug])
    removing, name = "remove" in request.POST, {"name": membership.user.username}
    role = Role.ORGANISER if request.POST.get("organiser") == "yes" else Role.PLAYER
    if request.POST.get("role") in Role.values:
        role = Role(request.POST["role"])
    if removing:
        question, effects, button = (
            _("Remove %(name)s from the league?") % name,
            effects_of_removing(membership),
            _("Remove"),
        )
    else:
        question, effect, button = _words_for(role)
        question, effects = question % name, [effect]
    if page := confirmation(request, question, effects=effects, button=button, back=back):
        return page
    with refusal_as_message(request):
        if removing:
            remove_member(signed_in(request), membership)
        else:
            members.set_role(signed_in(request), membership, role)
        if is_oneself and not league.is_default:
            return redirect("leagues")
    return redirect(back)


def _words_for(role: Role) -> tuple[str, str, str]:
    """Gives the question, the effect and the button."""
    return {
        Role.PLAYER: (
            _("Make %(name)s a player?"),
            _("Only an organiser can put them back on the staff."),
            _("Make a player"),
        ),
        Role.ASSISTANT: (
            _("Make %(name)s an assistant?"),
            _("They can read sources and real names, grade and extend, but not change settings or staff."),
            _("Make an assistant"),
        ),
        Role.ORGANISER: (
            _("Make %(name)s an organiser?"),
            _("They can do everything but remove the owner and delete the league."),
            _("Make an organiser"),
        ),
        Role.OWNER: (
            _("Hand the league over to %(name)s?"),
            _("You stay an organiser. They can remove you, and delete the league."),
            _("Hand it over"),
        ),
    }[role]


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
    for entry in bot.entries.filter(tournament__status__in=Tournament.LIVE):
        advance_tournament(entry.tournament)
    return redirect(bot)


def _effects_of_disqualifying(bot: Bot) -> list[str]:
    effects = [_("It stops playing, and the ratings are fitted without its games, until you reinstate it.")]
    for entry in bot.entries.filter(tournament__status__in=Tournament.UNFINISHED).select_related(
        "tournament"
    ):
        if entry.tournament.is_scheduled:
            text = _("It is left out of the tournament %(name)s, unless you reinstate it before the start.")
        else:
            text = _("It is out of the tournament %(name)s for good, even if you reinstate it.")
        effects.append(text % {"name": entry.tournament.name})
    return [
        *effects,
        _("Finished tournaments and finished closing runs stay as they are."),
        _("So do settled grades, until you have them graded again."),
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
    return league_page(request, "courses/reference_bots.html", league, form=form, page=page_of(request, bots))


@require_POST
@login_required
def make_reference(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(viewer(request), bot_id)
    require_staff(viewer(request), bot.league)
    with refusal_as_message(request):
        set_reference(signed_in(request), bot, request.POST.get("reference") == "yes")
    return redirect("reference-bots", bot.league.slug)


@login_required
def log(request: HttpRequest, slug: str) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    return league_page(
        request,
        "courses/log.html",
        league,
        page=page_of(request, log_of(league)),
    )
