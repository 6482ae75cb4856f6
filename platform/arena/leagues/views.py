from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.leagues import access, assistants, invitations, selectors, services
from arena.leagues.forms import NewLeagueForm, RulesForm, SettingsForm
from arena.leagues.models import League
from arena.web.confirming import confirmation
from arena.web.pages import page_of, refusal_as_message
from arena.web.refusal import Refusal
from tablic.rules import BASIC, RULE_SETS


def league_page(request: HttpRequest, template: str, league: League, **context: object) -> HttpResponse:
    """Renders one of a league's tabs."""
    user = viewer(request)
    roles = {
        "organising": league.is_organised_by(user),
        "is_staff": league.is_staffed_by(user),
        "shows_ratings": league.shows_ratings_to(user),
    }
    return render(request, template, {"league": league, **roles, **context})


def redirect_for_lack_of_a_league(request: HttpRequest) -> HttpResponse:
    """Redirects to the list of leagues with a message, when no league is open to the reader."""
    user = viewer(request)
    advice = _("No league is open. Create one, or bring one back from the archive.")
    messages.info(request, advice if user and user.is_organiser else selectors.no_open_league())
    return redirect("leagues")


def league_list(request: HttpRequest) -> HttpResponse:
    return render(
        request, "leagues/list.html", {"page": page_of(request, selectors.listed_leagues(viewer(request)))}
    )


@login_required
def create(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    access.require_site_organiser(user)
    base = RULE_SETS.get(request.GET.get("base", ""), BASIC)
    form, rules_form = (
        NewLeagueForm(request.POST or None, initial={"clock": "standard"}),
        RulesForm(base, request.POST or None),
    )
    if all([form.is_valid(), rules_form.is_valid()]):
        try:
            league = services.create_league(
                user, form.league_fields() | {"rules_json": rules_form.rules.to_json()}
            )
        except Refusal as refusal:
            form.add_error(refusal.field, str(refusal))
        else:
            messages.success(request, _("The league is made. Send its invitation link to your players."))
            return redirect("manage", league.slug)
    return render(request, "leagues/create.html", {"form": form, "rules": rules_form, "base": base.name})


@login_required
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    league = access.organised_league(viewer(request), slug)
    form = SettingsForm(
        request.POST or None, instance=League.objects.get(pk=league.pk), initial={"clock": ""}
    )
    if form.is_valid():
        try:
            services.change_league(signed_in(request), league, form.league_fields())
        except Refusal as refusal:
            form.add_error(refusal.field, str(refusal))
        else:
            messages.success(request, _("Saved. New limits apply from the next match on."))
            return redirect("league-settings", slug)
    return league_page(request, "leagues/settings.html", league, form=form)


@require_POST
@login_required
def switch(request: HttpRequest, slug: str) -> HttpResponse:
    league = access.organised_league(viewer(request), slug)
    if "invitation" in request.POST:
        effects = [
            _("The present link stops working, for everyone to whom you have sent it."),
            _("Members stay members."),
        ]
        question, back = _("Make a new invitation link?"), reverse("league-members", args=[slug])
        if page := confirmation(request, question, effects=effects, button=_("Make a new link"), back=back):
            return page
        invitations.renew_invitation(signed_in(request), league)
        messages.success(request, _("The old invitation link no longer works."))
    if "assistant" in request.POST:
        with refusal_as_message(request):
            assistants.invite_assistant(signed_in(request), league)
    for name in ("uploads_frozen", "leaderboard_hidden"):
        if name in request.POST:
            with refusal_as_message(request):
                services.change_league(signed_in(request), league, {name: request.POST[name] == "yes"})
    return redirect("league-members" if {"invitation", "assistant"} & set(request.POST) else "manage", slug)


def join(request: HttpRequest, secret: str) -> HttpResponse:
    league, user = invitations.invited_to(secret), viewer(request)
    if user is None:
        request.session[invitations.SESSION_KEY] = secret
    elif request.method == "POST":
        with refusal_as_message(request):
            invitations.join(league, user)
            messages.success(request, _("You are in %(name)s.") % {"name": league.name})
            return redirect(league)
    return render(request, "leagues/join.html", {"league": league})


def assist(request: HttpRequest, secret: str) -> HttpResponse:
    """The page behind an assistant's link."""
    league, user = assistants.invited_to_assist(secret), viewer(request)
    if user is None:
        request.session[invitations.SESSION_KEY] = league.invitation  # it lets them sign up
    elif request.method == "POST":
        with refusal_as_message(request):
            assistants.become_assistant(secret, user)
            return redirect("manage", league.slug)
    return render(request, "leagues/assist.html", {"league": league})
