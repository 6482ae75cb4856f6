from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from arena.accounts.authentication import signed_in, viewer
from arena.grades.closing_runs import grades, running
from arena.grades.closing_runs.forms import ClosingRunForm
from arena.leagues.access import staffed_league
from arena.leagues.views import league_page
from arena.web.confirming import confirmation
from arena.web.refusal import Refusal


@login_required
def closing_runs(request: HttpRequest, slug: str) -> HttpResponse:
    """Lists a league's closing runs, and starts one."""
    league = staffed_league(viewer(request), slug)
    form = ClosingRunForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect(running.start_closing_run(signed_in(request), league, form.cleaned_data["games"]))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return league_page(request, "grades/closing_runs.html", league, form=form, runs=league.closing_runs.all())


@login_required
def closing_run(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    run = get_object_or_404(league.closing_runs, pk=run_id)
    if request.method == "POST":
        question = _("Cancel closing run %(number)s?") % {"number": run.pk}
        effects = [
            _("The matches that have not begun are dropped, and the run can't be resumed."),
            _("Its sheet keeps the games so far, which are not equal for all bots."),
        ]
        if page := confirmation(request, question, effects=effects, button=_("Cancel it"), back=request.path):
            return page
        running.cancel_closing_run(signed_in(request), run)
        return redirect(run)
    progress = grades.progress(run)
    rows = [] if progress.status == "running" else grades.grades(run)
    return league_page(request, "grades/closing_run.html", league, run=run, progress=progress, grades=rows)
