"""A league's page about its course, and a person's button that unlinks a platform."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.leagues.access import require_organiser, staffed_league
from arena.leagues.models import League
from arena.leagues.views import league_page
from arena.lti import courses
from arena.lti.entering import unlink_account
from arena.lti.matching import match_students
from arena.lti.models import Identity, Platform
from arena.lti.selectors import course_status, is_offered_to
from arena.lti.unlinked_players import set_auditor
from arena.web.confirming import confirmation
from arena.web.numbers import whole_number
from arena.web.pages import refusal_as_message

_MAX_UNMATCHED_SHOWN = 300
"""Each is a field of the form, and Django takes 1,000 at most."""


@login_required
def league_platform(request: HttpRequest, slug: str) -> HttpResponse:
    user = signed_in(request)
    league, act = staffed_league(user, slug), request.POST.get("act")
    if not is_offered_to(league):
        raise Http404
    if not act:
        return _page(request, league)
    if act == "match":
        return _match(request, league)
    if act in ("auditor", "not_auditor"):
        with refusal_as_message(request):
            player = whole_number(request.POST.get("player", "")) or 0
            set_auditor(user, league, player, is_auditor=act == "auditor")
        return redirect(f"{request.path}#unlinked")
    if act == "disconnect":
        require_organiser(user, league)
        question, button = _("Disconnect the league from its course?"), _("Disconnect")
        effects = [
            _("No more grades are sent, and the activities no longer let students in."),
            _("The class list, the staff and the platform's gradebook stay as they are."),
        ]
    else:
        question, button = _("Send every grade again?"), _("Send every grade again")
        effects = [_("That replaces whatever has been changed by hand in the platform's gradebook.")]
    if act != "update" and (
        page := confirmation(request, question, effects=effects, button=button, back=request.path)
    ):
        return page
    with refusal_as_message(request):
        if act == "disconnect":
            courses.disconnect(user, league)
        else:
            courses.exchange_now(user, league, send_all_again=act == "send_all")
            messages.success(request, _("The exchange with the platform starts in a moment."))
    return redirect(request.path)


def _page(request: HttpRequest, league: League) -> HttpResponse:
    if (course := courses.course_of(league)) is None:
        return league_page(request, "lti/league.html", league, platforms=Platform.objects.all())
    status = course_status(course)
    return league_page(
        request,
        "lti/league.html",
        league,
        status=status,
        # The clear ones first, so that those left for later never keep them off the page.
        unmatched=sorted(status.unmatched, key=lambda each: each.suggested is None)[:_MAX_UNMATCHED_SHOWN],
    )


def _match(request: HttpRequest, league: League) -> HttpResponse:
    chosen = {
        member_id: whole_number(row)
        for name, row in request.POST.dict().items()
        if name.startswith("member-") and (row == "new" or whole_number(row))
        if (member_id := whole_number(name.removeprefix("member-")))
    }
    counts = {"matched": sum(map(bool, chosen.values())), "added": list(chosen.values()).count(None)}
    effects = [
        _("Students who get the chosen row, with its marks and grades: %(matched)s.") % counts,
        _("Students who get a new row: %(added)s.") % counts,
    ]
    question, button = _("Match these students to the class list?"), _("Match them")
    if page := confirmation(request, question, effects=effects, button=button, back=request.path):
        return page
    with refusal_as_message(request):
        match_students(signed_in(request), league, chosen)
    return redirect(request.path)


@require_POST
@login_required
def unlink(request: HttpRequest, identity_id: int) -> HttpResponse:
    identity = get_object_or_404(Identity, pk=identity_id, user=signed_in(request))
    question = _("Unlink %(name)s from your account?") % {"name": identity.platform}
    effects = [
        _("It can no longer sign you in, and you lose the staff roles that its courses gave you."),
        _("You stay on your class lists, and your grades are still sent."),
    ]
    if page := confirmation(request, question, effects=effects, button=_("Unlink"), back=reverse("account")):
        return page
    with refusal_as_message(request):
        unlink_account(identity)
    return redirect("account")
