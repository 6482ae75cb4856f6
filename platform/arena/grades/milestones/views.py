"""The pages of a course and its milestones, and a student's buttons."""

from itertools import zip_longest
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.accounts.models import User
from arena.bots.models import Version
from arena.grades.gradebook.table import gradebook
from arena.grades.milestones import adjusting, practice, submissions, trials
from arena.grades.milestones.selectors import results_of
from arena.grades.models import Attempt, Milestone, MilestoneTrial, Result
from arena.leagues.access import visible_league
from arena.leagues.calendar import feed_key
from arena.leagues.members import players
from arena.leagues.models import League
from arena.leagues.notices import mark_as_read
from arena.leagues.views import league_page
from arena.matches.batches.progress import progress
from arena.matches.models import Match
from arena.matches.selectors import visible_matches
from arena.roster.selectors import CourseStudent, groups, student_of, students
from arena.web.numbers import whole_number
from arena.web.pages import refusal_as_message

_VERSIONS_OFFERED, _MATCHES_SHOWN = 30, 60


def course(request: HttpRequest, slug: str) -> HttpResponse:
    user = viewer(request)
    league = visible_league(user, slug)
    student = student_of(league, user.pk) if user else None
    milestones = league.milestones.select_related("opponent")
    if league.is_staffed_by(user):
        milestones = milestones.annotate(
            passed=Count("results", Q(results__status=Result.Status.PASSED))
        ).order_by("due_at", "pk")
    book = gradebook(league, [student]) if student else None
    cells = book.rows[0].cells if book else []
    key = f"?key={feed_key(user, league)}" if user else ""
    return league_page(
        request,
        "grades/course.html",
        league,
        student=student,
        rows=list(zip_longest(milestones, cells[: len(milestones)])),
        awards=list(zip(book.headings, cells, strict=True))[len(milestones) :] if book else [],
        book=book,
        feed=request.build_absolute_uri(reverse("tournament-calendar", args=[slug]) + key),
    )


def milestone_in(league: League, milestone_id: int | str) -> Milestone:
    return get_object_or_404(league.milestones, pk=milestone_id)


def require_student(user: User | None, league: League) -> None:
    if not (user and players(league).filter(user=user).exists()):
        raise PermissionDenied(_("Only this league's students can do that."))


def milestone_page(request: HttpRequest, slug: str, milestone_id: int) -> HttpResponse:
    user = viewer(request)
    league = visible_league(user, slug)
    milestone = milestone_in(league, milestone_id)
    context: dict[str, Any] = {"milestone": milestone, "secret_deals": milestone.secret_deals.all()}
    if league.is_staffed_by(user):
        context |= _for_staff(request, milestone)
    elif user and (student := student_of(league, user.pk)):
        context |= standing_of(user, milestone, student)
        mark_as_read(user, milestone.get_absolute_url())
    return league_page(request, "grades/milestone.html", league, **context)


def standing_of(reader: User, milestone: Milestone, student: CourseStudent) -> dict[str, Any]:
    """Gathers one student's result, the version that would count, and their practice."""
    result, now = (
        results_of([milestone], [student], with_attempts=True)[milestone.pk, student.user_id],
        timezone.now(),
    )
    result.user_id = student.user_id or 0
    attempts = list(result.attempts.all()) if result.pk else []
    cutoff = result.next_cutoff if result.is_pending else None
    receipt = submissions.version_in(result, cutoff) if cutoff else None
    bots = submissions.bots_at(result, now)
    ready = Version.objects.filter(bot__in=bots, status=Version.Status.READY)
    pins = submissions.pins_at(result, bots, now)
    shown = MilestoneTrial.objects.filter(pk__in=[each.trial_id for each in attempts if each.trial_id])
    if receipt:
        shown |= practice.practices_of(milestone, receipt.version)
    practising = practice.practice_under_way(milestone, receipt.version) if receipt else None
    is_being_graded = result.is_pending and (
        not cutoff or any(each.trial and not each.trial.ended_at for each in attempts)
    )
    return {
        "student": student,
        "result": result,
        "attempts": attempts,
        "last_attempt": attempts[-1] if attempts else None,
        "cutoff": cutoff,
        "is_late": bool(cutoff and cutoff > result.deadline),
        "worth": milestone.points_when_late(result.days_late_at(cutoff)) if cutoff else None,
        "receipt": receipt,
        "pinned_id": receipt.version.pk
        if receipt and pins and pins[0].version_id == receipt.version.pk
        else None,
        "versions": ready.select_related("bot").order_by("-pk")[:_VERSIONS_OFFERED],
        "outlook": practice.outlook(milestone, receipt.version) if receipt else None,
        "practising": practising,
        "practice_progress": practising and progress(practising.batch, side_by_side=trials.QUEUE_LENGTH),
        "practices_left": practice.practices_left(milestone, result.user_id),
        "is_being_graded": is_being_graded,
        "is_live": practising or is_being_graded or bool(receipt and receipt.is_being_checked),
        "matches": visible_matches(reader).filter(batch__trial__in=shown, status=Match.Status.FINISHED)[
            :_MATCHES_SHOWN
        ],
    }


def _for_staff(request: HttpRequest, milestone: Milestone) -> dict[str, Any]:
    league = milestone.league
    people = students(league, group=request.GET.get("group", ""), search=request.GET.get("search", ""))
    page = Paginator(people, 50).get_page(request.GET.get("page"))
    results = results_of([milestone], list(page), with_attempts=True)
    counts = dict(milestone.results.order_by().values_list("status").annotate(Count("pk")))
    going = milestone.trials.filter(ended_at=None).exclude(deals=None)
    return {
        "page": page,
        "rows": [_row(person, results[milestone.pk, person.user_id]) for person in page],
        "groups": groups(league),
        "counts": [
            (status.label, counts[status])
            for status in Result.Status
            if status in counts and milestone.has_begun
        ],
        "why_closed": adjusting.why_not_releasable(milestone),
        "is_released": bool(milestone.current_deals.released_at),
        "is_live": going.exists(),
        "failed_matches": trials.matches_of(going).filter(status=Match.Status.FAILED).count(),
    }


def _row(person: CourseStudent, result: Result) -> tuple[CourseStudent, Result, Attempt | None]:
    attempts = list(result.attempts.all()) if result.pk else []
    return person, result, attempts[-1] if attempts else None


@require_POST
@login_required
def student_act(request: HttpRequest, slug: str, milestone_id: int) -> HttpResponse:
    """Starts a practice, or pins a version."""
    user = signed_in(request)
    milestone = milestone_in(visible_league(user, slug), milestone_id)
    require_student(user, milestone.league)
    with refusal_as_message(request):
        if request.POST.get("act") == "pin":
            submissions.pin(user, milestone, whole_number(request.POST.get("version")))
        else:
            practice.practise(user, milestone)
    return redirect(milestone)
