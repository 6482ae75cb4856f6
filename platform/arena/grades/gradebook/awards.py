"""Points for a tournament or a closing run. They are stored once, and change only when staff count again."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.ownership import owner_ids_at
from arena.grades import phrases
from arena.grades.changes import note_grades_changed
from arena.grades.gradebook.names import require_free_name
from arena.grades.marks.selectors import marked_accounts
from arena.grades.models import Award, GradebookColumn
from arena.grades.points import total, written
from arena.jobs.steps import Moment
from arena.leagues.access import require_organiser
from arena.leagues.locking import lock_league_or_none, lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.leagues.notices import notify
from arena.roster.selectors import students as students_of
from arena.tournaments.models import Tournament
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name

MAX_COLUMNS = 50


class _Placed(NamedTuple):
    order: float
    """The lower the better. Equals share a place."""
    owners: set[int]
    house_bots_beaten: int = 0


@transaction.atomic
def add_column(by: User, league: League, given: Mapping[str, Any]) -> GradebookColumn:
    require_organiser(by, league)
    league = lock_open_league(league.pk)
    if league.gradebook_columns.count() >= MAX_COLUMNS:
        raise TooMany(_("A gradebook can have %(most)s such columns at most.") % {"most": MAX_COLUMNS})
    column = GradebookColumn(league=league, **given)
    column.name = tidy_name(column.name, 80)
    if sum(map(bool, (column.tournament, column.closing_run, column.holds_marks))) != 1:
        raise Refusal(_("Choose one: a tournament, a closing run, or the most points that a mark can have."))
    if column.holds_marks and not column.max_points:
        raise Refusal(_("Full marks must be more than 0."), "max_points")
    require_free_name(column)
    column.save()
    League.objects.filter(pk=league.pk).update(is_course=True)
    log_act(league, by, phrases.COLUMN_ADDED(name=column.name))
    if columns_to_settle(timezone.now()).filter(pk=column.pk).exists():
        settle_column(column)
    return column


@transaction.atomic
def remove_column(by: User, column: GradebookColumn) -> None:
    require_organiser(by, column.league)
    column = lock_column(column)
    log_act(column.league, by, phrases.COLUMN_REMOVED(name=column.name))
    path, graded = (
        reverse("course", args=[column.league.slug]),
        [*column.awards.values_list("user", flat=True)],
    )
    if column.published_at:
        graded += marked_accounts(column)
    notify(column.league, graded, phrases.DELETED_WITH_POINTS(), title=column.name, path=path)
    column.delete()
    note_grades_changed(column.league_id)


def lock_column(column: GradebookColumn) -> GradebookColumn:
    columns = lock_open_league(column.league_id).gradebook_columns.select_for_update(no_key=True)
    return get_object_or_404(columns, pk=column.pk)


def columns_to_settle(now: Moment) -> QuerySet[GradebookColumn]:
    """Finds the columns whose result is final and public, and whose points are not stored yet."""
    # Ranks are stored only once the result is public.
    ranked = Tournament.objects.filter(entries__rank__isnull=False, needs_publishing=False)
    has_run = Q(closing_run__settled_at__isnull=False, closing_run__batch__cancelled=False)
    unsettled = GradebookColumn.objects.filter(settled_at=None, league__deleted_at=None)
    return unsettled.filter(Q(tournament__in=ranked) | has_run)


@transaction.atomic
def settle_column(column: GradebookColumn) -> None:
    """Stores a column's points. The league's lock keeps its students from changing accounts meanwhile."""
    unsettled = GradebookColumn.objects.filter(pk=column.pk, settled_at=None)
    if lock_league_or_none(column.league_id) and unsettled.update(settled_at=timezone.now()):
        Award.objects.bulk_create(_awards(column))
        note_grades_changed(column.league_id)


@transaction.atomic
def count_again(by: User, column: GradebookColumn) -> int:
    """Recomputes a column's points, as after a disqualification. Returns the number of changed grades."""
    column = lock_column(column)
    league = column.league
    if column.holds_marks:
        raise Refusal(_("This column holds marks, so there is nothing to count."))
    if not column.settled_at:
        raise Refusal(_("Its result is not final yet."))
    before, awards = dict(column.awards.values_list("user", "points")), _awards(column)
    after = {each.user_id: each.points for each in awards}
    column.awards.all().delete()
    Award.objects.bulk_create(awards)
    changed = [pk for pk in before.keys() | after.keys() if before.get(pk, 0) != after.get(pk, 0)]
    for user in User.objects.filter(pk__in=changed):
        change = phrases.POINTS_CHANGED(
            name=column.name,
            before=written(before.get(user.pk, 0)),
            after=written(after.get(user.pk, 0)),
        )
        log_act(league, by, change, about=user)
        notify(league, [user.pk], change, title=column.name, path=reverse("course", args=[league.slug]))
    note_grades_changed(league.pk)
    return len(changed)


def _awards(column: GradebookColumn) -> list[Award]:
    """Ranks the students' bots among themselves, and awards points.

    A student with several gets the best one's.
    """
    # Someone who has left since keeps their place, so that nobody moves up for it.
    students = {each.user_id for each in students_of(column.league) if each.user_id}
    students |= set(column.awards.values_list("user", flat=True))
    today = _accounts_today(column.league)
    bots = [
        each._replace(owners={today.get(owner, owner) for owner in each.owners})
        for each in (_entries(column) if column.tournament else _grades(column))
    ]
    field = [each for each in bots if each.owners & students]
    orders, best = sorted(each.order for each in field), dict[int, Award]()
    for bot in field:
        ahead = bisect_left(orders, bot.order)
        points = column.by_place[ahead] if ahead < len(column.by_place) else column.for_playing
        points = total([points, *[column.per_house_bot] * bot.house_bots_beaten])
        for user in bot.owners & students:
            if user not in best or (points, -ahead) > (best[user].points, 1 - best[user].place):
                best[user] = Award(column=column, user_id=user, place=ahead + 1, points=points)
    return list(best.values())


def _accounts_today(league: League) -> dict[int, int]:
    """Maps each deleted account of a student who has come back to their present one."""
    rows = league.roster.exclude(user=None).values_list("user", "deleted_accounts")
    return {deleted: user for user, earlier in rows if user for deleted in earlier}


def _entries(column: GradebookColumn) -> list[_Placed]:
    assert column.tournament
    entries = column.tournament.entries.filter(
        rank__isnull=False, bot__is_reference=False, bot__disqualified=False
    )
    ranks = dict(entries.values_list("bot", "rank"))
    teams = owner_ids_at(ranks, column.tournament.started_at or column.tournament.starts_at)
    return [_Placed(rank or 0, set(teams[bot])) for bot, rank in ranks.items()]


def _grades(column: GradebookColumn) -> list[_Placed]:
    assert column.closing_run
    by_bot: dict[int | None, _Placed] = {}
    for grade in column.closing_run.grades.filter(
        elo__isnull=False, bot__is_reference=False, bot__disqualified=False
    ):
        placed = _Placed(-(grade.elo or 0), set(), len(grade.beaten))
        by_bot.setdefault(grade.bot_id, placed).owners.add(grade.member_id)
    return list(by_bot.values())
