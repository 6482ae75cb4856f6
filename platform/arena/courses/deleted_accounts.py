"""What a course keeps when a student deletes their account."""

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.models import Version
from arena.courses.models import Result, Student
from arena.courses.roster.linking import revoke_links
from arena.leagues.models import League
from arena.leagues.notices import notify, organiser_ids
from arena.leagues.staff_log import log_act
from arena.translation.phrases import phrase


def courses_listing(user: User) -> QuerySet[League]:
    return League.objects.filter(roster__user=user)


def keep_grades_of(user: User) -> None:
    """Leaves a departing student's grades on their row of each class list, and tells the organisers."""
    rows = Student.objects.filter(user=user)
    revoke_links(rows)
    for student in rows.select_related("league"):
        league = student.league
        line = phrase(
            "%(name)s has deleted their account. Their grades stay on the class list.", name=student.label
        )
        log_act(league, None, line, about=user)
        path = reverse("gradebook", args=[league.slug])
        notify(league, set(organiser_ids(league)) - {user.pk}, line, title=league.name, path=path)
    unlisted = Result.objects.filter(user=user).exclude(milestone__league__in=rows.values("league"))
    for league in League.objects.filter(pk__in=unlisted.values("milestone__league")):
        line = phrase("Deleted their account. They were not on the class list, so they leave the gradebook.")
        log_act(league, None, line, about=user)
    unlisted.update(override_reason="")


def may_yet_be_graded(version: Version) -> bool:
    """Says whether someone who owned this version waits for a grade, for a deadline that has passed."""
    bot = version.bot
    waiting = Result.objects.filter(
        Q(user=bot.owner_id) | Q(user__in=bot.history.values("user")),
        milestone__league=bot.league_id,
        milestone__due_at__lte=timezone.now(),
        status=Result.Status.PENDING,
    )
    return waiting.exists()
