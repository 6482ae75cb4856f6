from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.bots.access import visible_bot
from arena.bots.models import Bot
from arena.bots.standing import set_disqualified
from arena.courses import closing, grades
from arena.courses.forms import ClosingRunForm
from arena.courses.likeness import compare_bots
from arena.courses.removal import effects_of_removing, remove_member
from arena.leagues import members
from arena.leagues.access import organised_league, require_organiser
from arena.leagues.models import Role
from arena.leagues.views import league_page
from arena.tournaments.models import Tournament
from arena.tournaments.running.advancing import advance_tournament
from arena.web.confirming import confirmation
from arena.web.pages import page_of, refusal_as_message
from arena.web.refusal import Refusal


@login_required
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    form = ClosingRunForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect(closing.start_closing_run(league, form.cleaned_data["games"]))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return league_page(
        request,
        "courses/manage.html",
        league,
        form=form,
        runs=league.closing_runs.all(),
        page=page_of(request, members.members(league)),
        disqualified=league.bots.filter(disqualified=True).select_related("owner"),
        invitation=request.build_absolute_uri(league.invitation_path),
    )


@require_POST
@login_required
def change_member(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    membership = get_object_or_404(league.memberships, pk=membership_id)
    is_oneself, back = membership.user == request.user, reverse("manage", args=[slug])
    removing, organiser = "remove" in request.POST, request.POST.get("organiser") == "yes"
    if removing:
        question = _("Remove %(name)s from the league?") % {"name": membership.user.username}
        effects, button = effects_of_removing(membership), _("Remove")
    elif organiser:
        question = _("Make %(name)s an organiser?") % {"name": membership.user.username}
        effects = [_("They can read every bot's source, see hidden results, and remove other organisers.")]
        button = _("Make an organiser")
    else:
        question = _("Make %(name)s a player?") % {"name": membership.user.username}
        effects, button = [_("Only another organiser can make them one again.")], _("Make a player")
    if page := confirmation(request, question, effects=effects, button=button, back=back):
        return page
    with refusal_as_message(request):
        if removing:
            remove_member(signed_in(request), membership)
        else:
            members.set_role(signed_in(request), membership, Role.ORGANISER if organiser else Role.PLAYER)
        if is_oneself and not league.is_default:
            return redirect("leagues")
    return redirect(back)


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
        advance_tournament(entry.tournament_id)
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
    return [*effects, _("Finished tournaments and finished closing runs stay as they are.")]


@login_required
def likeness(request: HttpRequest, slug: str) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    report = compare_bots(league)
    page = Paginator(report.pairs, 100).get_page(request.GET.get("page"))
    return league_page(request, "courses/likeness.html", league, report=report, page=page)


@login_required
def closing_run(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    run = get_object_or_404(league.closing_runs, pk=run_id)
    if request.method == "POST":
        question = _("Cancel closing run %(number)s?") % {"number": run.pk}
        effects = [
            _("The matches that have not begun are dropped, and the run can't be resumed."),
            _("Its sheet keeps the games so far, which are not equal for all bots."),
        ]
        if page := confirmation(request, question, effects=effects, button=_("Cancel it"), back=request.path):
            return page
        closing.cancel_closing_run(run)
        return redirect(run)
    progress = grades.progress(run)
    rows = [] if progress.status == "running" else grades.grades(run)
    return league_page(request, "courses/closing_run.html", league, run=run, progress=progress, grades=rows)
