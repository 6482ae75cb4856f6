"""The staff's forms for a milestone, and for one student's result."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.accounts.models import User
from arena.bots.models import ANCHOR
from arena.grades.milestones import adjusting, planning
from arena.grades.milestones.forms import ExtensionForm, MilestoneForm, OverrideForm
from arena.grades.milestones.selectors import MilestoneForecast, forecast
from arena.grades.milestones.views import milestone_in, standing_of
from arena.grades.models import Milestone
from arena.leagues.access import organised_league, staffed_league
from arena.leagues.log import log_of
from arena.leagues.models import League
from arena.leagues.views import league_page
from arena.roster.selectors import student_of
from arena.web.confirming import confirmation
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal
from arena.web.times import local_time


def _blank(league: League) -> Milestone:
    opponents = planning.possible_opponents(league)
    milestone = Milestone(
        league=league, games=planning.DEFAULT_GAMES, win_share=0.5, points=10.0, late_penalty=0.1
    )
    milestone.zone = timezone.get_current_timezone_name()
    if opponent := opponents.filter(owner=None, name=ANCHOR).first() or opponents.first():
        milestone.opponent = opponent
    return milestone


@login_required
def edit(request: HttpRequest, slug: str, milestone_id: int | None = None) -> HttpResponse:
    user = signed_in(request)
    league = organised_league(user, slug)
    milestone = milestone_in(league, milestone_id) if milestone_id else _blank(league)
    form = MilestoneForm(milestone, request.POST or None)
    if form.is_valid():
        try:
            given = form.given()
            if not milestone.pk:
                return redirect(planning.create_milestone(user, league, given))
            if milestone.has_begun and given.keys() - {"name", "practices_a_day"}:
                effects = [
                    _("New points apply to those who have passed, and more time reopens the rest."),
                    _("Each student whose grade changes is told, and the change is logged."),
                ]
                question, back = _("Change grades that are settled?"), milestone.get_absolute_url()
                if page := confirmation(request, question, effects=effects, button=_("Save"), back=back):
                    return page
            planning.edit_milestone(user, milestone, given)
            return redirect(milestone)
        except Refusal as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
    shown = (
        _forecast_for(league, form)
        if form.is_bound
        else forecast(milestone)
        if milestone.opponent_id
        else None
    )
    return league_page(
        request, "grades/milestone_form.html", league, form=form, milestone=milestone, forecast=shown
    )


@login_required
def forecast_part(request: HttpRequest, slug: str) -> HttpResponse:
    """Renders the forecast for the values that the form holds now."""
    league = organised_league(viewer(request), slug)
    form = MilestoneForm(_blank(league), request.GET)
    form.is_valid()
    return render(request, "grades/forecast.html", {"forecast": _forecast_for(league, form)})


def _forecast_for(league: League, form: MilestoneForm) -> MilestoneForecast | None:
    typed = form.cleaned_data
    if not {"opponent", "games", "win_share"} <= typed.keys():
        return None
    games = planning.whole_deals(league, typed["games"])
    return forecast(
        Milestone(league=league, opponent=typed["opponent"], games=games, win_share=typed["win_share"] / 100)
    )


@require_POST
@login_required
def act(request: HttpRequest, slug: str, milestone_id: int) -> HttpResponse:
    """Releases a milestone's deals, or deletes it."""
    user = signed_in(request)
    milestone = milestone_in(organised_league(user, slug), milestone_id)
    deleting, back = request.POST.get("act") == "delete", milestone.get_absolute_url()
    if deleting:
        question, button = _("Delete the milestone %(name)s?"), _("Delete")
        effects = [_("Its grades, extensions and overrides are deleted for good.")]
    else:
        question, button = _("Release the deals of %(name)s?"), _("Release the deals")
        effects = [
            _("The seed becomes public, and each student sees their own matches and logs."),
            _("Anyone who gets more time after that is graded on new deals."),
        ]
    if page := confirmation(
        request, question % {"name": milestone.name}, effects=effects, button=button, back=back
    ):
        return page
    with refusal_as_message(request):
        if deleting:
            planning.delete_milestone(user, milestone)
            return redirect("course", slug)
        adjusting.release(user, milestone)
    return redirect(back)


@login_required
def student(request: HttpRequest, slug: str, milestone_id: int, user_id: int) -> HttpResponse:
    user = signed_in(request)
    league = staffed_league(user, slug)
    milestone, account = milestone_in(league, milestone_id), get_object_or_404(User, pk=user_id)
    if (person := student_of(league, user_id)) is None:
        raise Http404
    context = standing_of(user, milestone, person)
    result, action = context["result"], request.POST.get("act")
    until = result.extended_to and local_time(result.extended_to, milestone.zone)
    extension = ExtensionForm(request.POST if action == "extend" else None, initial={"until": until})
    override = OverrideForm(
        request.POST if action == "override" else None, initial={"points": result.override}
    )
    try:
        if extension.is_valid():
            if keeping := adjusting.extend(user, milestone, account, **extension.cleaned_data):
                names = ", ".join(each.username for each in keeping)
                messages.info(
                    request, _("These keep their own, longer extension: %(names)s.") % {"names": names}
                )
        elif override.is_valid():
            is_confirmed = "ask_first" not in request.POST
            adjusting.override(user, milestone, account, **override.cleaned_data, above_maximum=is_confirmed)
        elif action == "regrade":
            adjusting.grade_again(user, milestone, account, "")
        if action and not (extension.errors or override.errors):
            messages.success(request, _("Saved, and logged."))
            return redirect(request.path)
    except adjusting.AboveMaximum as doubt:
        question, button = _("Give more than full marks?"), _("Set the points")
        if page := confirmation(request, question, effects=[str(doubt)], button=button, back=request.path):
            return page
    except Refusal as refusal:
        messages.error(request, str(refusal))
    team = [each for each in adjusting.team_of(milestone, account) if each != account]
    acts = log_of(league).filter(about=account)[:20]
    context |= {"extension": extension, "override": override, "team": team, "acts": acts}
    return league_page(request, "grades/result.html", league, milestone=milestone, **context)
