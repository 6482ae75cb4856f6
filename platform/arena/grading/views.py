from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from arena.accounts.authentication import viewer
from arena.grading import closing, members, results
from arena.grading.forms import ClosingRunForm
from arena.grading.likeness import MOST_PAIRS, compare_bots
from arena.leagues.access import organised_league
from arena.leagues.views import league_page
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
        "grading/manage.html",
        league,
        form=form,
        runs=league.closing_runs.all()[:10],
        page=page_of(request, members.members(league)),
        disqualified=league.bots.filter(disqualified=True)[:50],
        invitation=request.build_absolute_uri(league.invitation_path),
    )


@require_POST
@login_required
def change_member(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    membership = get_object_or_404(league.memberships, pk=membership_id)
    with refusal_as_message(request):
        if "remove" in request.POST:
            members.remove_member(membership)
        else:
            members.set_organiser(membership, request.POST.get("organiser") == "yes")
        if membership.user == request.user and not league.is_default:
            return redirect("leagues")
    return redirect("manage", slug)


@login_required
def likeness(request: HttpRequest, slug: str) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    return league_page(
        request, "grading/likeness.html", league, report=compare_bots(league), most_pairs=MOST_PAIRS
    )


@login_required
def closing_run(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    run = get_object_or_404(league.closing_runs, pk=run_id)
    if request.method == "POST":
        closing.cancel_closing_run(run)
        return redirect(run)
    progress = results.progress(run)
    grades = [] if progress.status == "running" else results.grades(run)
    return league_page(request, "grading/closing_run.html", league, run=run, progress=progress, grades=grades)
