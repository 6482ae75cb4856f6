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
from arena.leagues.views import league_page
from arena.lti import courses
from arena.lti.entering import unlink_account
from arena.lti.models import Identity, Platform
from arena.lti.selectors import course_status, is_offered_to
from arena.web.confirming import confirmation
from arena.web.pages import refusal_as_message


@login_required
def league_platform(request: HttpRequest, slug: str) -> HttpResponse:
    user = signed_in(request)
    league, act = staffed_league(user, slug), request.POST.get("act")
    if not is_offered_to(league):
        raise Http404
    if not act:
        course = courses.course_of(league)
        status = course_status(course) if course else None
        return league_page(
            request, "lti/league.html", league, status=status, platforms=Platform.objects.all()
        )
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
