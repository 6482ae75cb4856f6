import math

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.leagues.access import organised_league, visible_league
from arena.leagues.views import league_page
from arena.web.confirming import confirmation
from arena.web.pages import download, newest
from arena.web.refusal import Refusal
from arena.workbench import quotas
from arena.workbench.forms import QuotaForm, VersionTestForm
from arena.workbench.kit import kit_url, packed_kit
from arena.workbench.selectors import testable_opponents, testable_versions, visible_tests
from arena.workbench.services import start_test, stop_test


def kit(request: HttpRequest, file_name: str) -> HttpResponse:
    current = packed_kit()
    if file_name != current.file_name:
        advice = "The site has a newer kit. Take the line from its Learn page"  # pip shows only the reason
        return HttpResponse(advice, "text/plain", status=404, reason=advice)
    return download(current.content, current.file_name, "application/zip")


def workbench(request: HttpRequest, slug: str) -> HttpResponse:
    user = viewer(request)
    league = visible_league(user, slug)
    minutes = quotas.minutes_a_day(league)
    context: dict[str, object] = {
        "site": request.build_absolute_uri("/").rstrip("/"),
        "kit": kit_url(request),
        "minutes": minutes,
    }
    if user:
        form = VersionTestForm(
            testable_versions(user).filter(bot__league=league),
            testable_opponents(user).filter(bot__league=league),
            request.POST if request.method == "POST" else None,
            request.GET.get("bot", ""),
            request.GET.get("against", ""),
        )
        if form.is_valid():
            try:
                return redirect(start_test(user, **form.cleaned_data))
            except Refusal as refusal:
                form.add_error(refusal.field, str(refusal))
        page = newest(request, visible_tests(user).filter(league=league), 20)
        context |= {
            "form": form,
            "page": page,
            "is_live": request.method != "POST" and any(test.is_unfinished for test in page.rows),
            "minutes_left": math.ceil(quotas.seconds_left(user, league) / 60),
            "quota_form": QuotaForm(initial={"minutes_a_day": minutes}),
        }
    elif request.method == "POST":
        return redirect_to_login(request.path)
    return league_page(request, "workbench/workbench.html", league, **context)


@require_POST
@login_required
def change_quota(request: HttpRequest, slug: str) -> HttpResponse:
    league, form = organised_league(viewer(request), slug), QuotaForm(request.POST)
    if form.is_valid():
        quotas.set_minutes_a_day(league, form.cleaned_data["minutes_a_day"])
        messages.success(request, gettext("The quota is saved."))
    else:
        messages.error(request, str(form.errors["minutes_a_day"][0]))
    return redirect("workbench", slug)


@login_required
def version_test(request: HttpRequest, test_id: int) -> HttpResponse:
    test = get_object_or_404(visible_tests(signed_in(request)), pk=test_id)
    if request.method == "POST":
        effects = [gettext("It ends undecided, and can't be resumed. Its games so far stay on its page.")]
        question, button = gettext("Stop this test?"), gettext("Stop the test")
        if page := confirmation(request, question, effects=effects, button=button, back=request.path):
            return page
        stop_test(test)
        return redirect(test)
    llr, lower, upper = test.evidence
    needed = test.score.games_without_duplicates() or 0
    return league_page(
        request,
        "workbench/test.html",
        test.league,
        test=test,
        progress=test.score.summary(test.sprt),
        saved=max(0, needed - test.score.games),
        start=100 * -lower / (upper - lower),
        reached=100 * (min(max(llr, lower), upper) - lower) / (upper - lower),
    )
