"""The pages that a launch leads to: choosing an account the first time, and choosing an activity."""

from functools import partial
from typing import cast

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.leagues.access import visible_leagues
from arena.leagues.models import League, Role
from arena.lti import courses, entering
from arena.lti.activities import Activity, activities_in, answer_with
from arena.lti.models import Course, Platform
from arena.lti.platforms import site_addresses
from arena.lti.protocol.launches import Launch
from arena.lti.waiting import WaitingLaunch, answer_frame, expired, waiting_launch
from arena.web.numbers import whole_number
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal


@never_cache
def arrive(request: HttpRequest, name: str) -> HttpResponse:
    waiting = waiting_launch(request, name)
    launch = waiting.launch
    platform, course = get_object_or_404(Platform, pk=launch.platform_id), courses.launched_course(launch)
    if reason := _why_not_admitted(launch, course):
        return _explain(request, reason)
    if (user := entering.account_of(launch)) is None:
        return _choose_account(request, launch, platform)
    if not user.is_active:
        return _explain(request, _("Your account here is suspended. Ask the site's operator."))
    if user.has_lapsed:
        return redirect_to_login(request.path)
    if viewer(request) != user:
        if waiting.has_signed_in:
            raise expired()
        login(request, user, settings.AUTHENTICATION_BACKENDS[0])
    if not waiting.has_signed_in:  # saving it at every visit would keep it from expiring
        waiting._replace(has_signed_in=True).save()
    try:
        if course:
            entering.enter_course(course, launch, user)
    except Refusal as refusal:
        return _explain(request, str(refusal))
    if course and not visible_leagues(user).filter(pk=course.league_id).exists():
        return _explain(request, _("This course's league is archived, or its organisers have removed you."))
    if course and not launch.deep_linking:
        waiting.forget()
        return redirect(_landing_page(course.league, launch))
    return _choose_activity(request, waiting, platform, course, user)


def _why_not_admitted(launch: Launch, course: Course | None) -> str:
    role = launch.person.role
    if not (launch.context_id and role):
        return _("Only a course's students and teachers can open this. A test student or an observer can't.")
    if course is None and role != Role.ORGANISER:
        return _("This course has no league yet. Its lecturer must open the activity first, and choose one.")
    if launch.deep_linking and role == Role.PLAYER:
        return _("Only the course's teachers can add an activity.")
    return ""


def _explain(request: HttpRequest, cause: str) -> HttpResponse:
    context = {"heading": _("The activity can't be opened"), "cause": cause}
    return render(request, "web/explained.html", context, status=403)


def _landing_page(league: League, launch: Launch) -> str:
    # In a copy of a course, the activity still names a milestone of last year's league.
    milestone = league.milestones.filter(pk=whole_number(launch.milestone) or 0).first()
    return milestone.get_absolute_url() if milestone else reverse("course", args=[league.slug])


def _choose_account(request: HttpRequest, launch: Launch, platform: Platform) -> HttpResponse:
    user, act, problem = viewer(request), request.POST.get("act"), ""
    can_make_one = settings.SIGN_UP != "sso"  # there, every account depends on the identity provider
    try:
        if act == "link" and user:
            entering.link_account(launch, user)
            return redirect(request.path)
        if act == "make" and can_make_one:
            entering.make_account(launch, request.POST.get("username", "").strip())
            return redirect(request.path)
    except Refusal as refusal:
        if entering.account_of(launch):  # the same launch, sent twice at once
            return redirect(request.path)
        problem = str(refusal)
    details = launch.person.details
    context = {
        "platform": platform,
        "launch": launch,
        "real_name": " ".join(filter(None, [details.get("given_name"), details.get("family_name")])),
        "is_student": launch.person.role == Role.PLAYER,
        "can_make_one": can_make_one,
        "problem": problem,
    }
    return render(request, "lti/choose_account.html", context)


def _choose_activity(
    request: HttpRequest, waiting: WaitingLaunch, platform: Platform, course: Course | None, user: User
) -> HttpResponse:
    launch = waiting.launch
    leagues = [course.league] if course else list(courses.connectable_leagues(user))
    offered = [
        (league, activities_in(league, with_milestones=bool(launch.deep_linking))) for league in leagues
    ]
    chosen = {each.key: each for _league, activities in offered for each in activities}.get(
        request.POST.get("activity", "")
    )
    if request.method == "POST":
        with refusal_as_message(request):
            if chosen is None:
                raise Refusal(_("Choose one of these."))
            return _add_activity(request, waiting, course, user, chosen)
    context = {"platform": platform, "launch": launch, "course": course, "offered": offered}
    return render(request, "lti/choose_activity.html", context)


def _add_activity(
    request: HttpRequest, waiting: WaitingLaunch, course: Course | None, user: User, activity: Activity
) -> HttpResponse:
    launch = waiting.launch
    course = course or courses.connect(user, activity.league, launch)
    if not launch.deep_linking:
        return redirect(request.path)
    answer = answer_with(activity, course, launch, site_addresses(request).launch)
    if launch.frame:
        answer_frame(launch.frame, answer)
        waiting.forget()
        messages.success(request, _("Chosen. Go back to your course's tab, and save the activity there."))
        return redirect("course", course.league.slug)
    page = partial(render, template_name="lti/post_answer.html", context={"answer": answer})
    return cast(HttpResponse, csp_replace({"form-action": ["*"]})(page)(request))
