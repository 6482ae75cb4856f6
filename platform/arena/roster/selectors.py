"""Who a course's students are: its class list, and the players who are not on it."""

from typing import NamedTuple

from django.db.models import QuerySet

from arena.accounts.models import User
from arena.leagues.members import players, staff_ids
from arena.leagues.models import League
from arena.roster.models import Student
from arena.web.text import searchable

_LISTED = ("student_id", "given_name", "family_name", "email", "group", "login", "canvas_id")


class CourseStudent(NamedTuple):
    user_id: int | None
    """The account that holds their grades. None until they join."""
    member: str | None
    """None if they have not joined, or have deleted their account."""
    student_id: str = ""
    given_name: str = ""
    family_name: str = ""
    email: str = ""
    group: str = ""
    login: str = ""
    canvas_id: str = ""
    is_listed: bool = False
    is_dropped: bool = False
    row_id: int | None = None
    """Their row of the class list, also once they are dropped."""

    @property
    def key(self) -> str:
        """Names them in a league, whether or not they are listed or have joined."""
        return f"row-{self.row_id}" if self.row_id else f"user-{self.user_id}"

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip()

    @property
    def label(self) -> str:
        return self.name or self.member or self.email or self.student_id or f"#{self.row_id}"


def students(
    league: League, *, group: str = "", search: str = "", user_id: int | None = None
) -> list[CourseStudent]:
    """Lists them by family name, and those who are not on the class list last. Staff are left out.

    Someone on the list stays, with their grades, when they leave the league or delete their account.
    """
    members, rows, staff = players(league), league.roster.all(), staff_ids(league)
    if user_id:
        members, rows = members.filter(user=user_id), rows.filter(user=user_id)
    if group:
        rows = rows.filter(group=group) if group.isprintable() else rows.none()
    names, wanted = dict(members.values_list("user", "user__username")), searchable(search.strip())
    listed, found = set(), []
    columns = ("pk", "user", "user__username", "user__is_active", "dropped_at", "search_text", *_LISTED)
    for row_id, account, username, is_active, dropped_at, text, *fields in rows.values_list(*columns):
        listed.add(account)
        if account in staff or (dropped_at and account not in names):
            continue
        member = username if is_active or account in names else None
        if wanted in text or wanted in searchable(member or ""):
            person = CourseStudent(account, member, *fields)
            found.append(
                person._replace(is_listed=not dropped_at, is_dropped=bool(dropped_at), row_id=row_id)
            )
    others = [] if group else [CourseStudent(pk, name) for pk, name in names.items() if pk not in listed]
    if wanted:
        others = [each for each in others if wanted in searchable(each.member or "")]
    return found + sorted(others, key=lambda each: (each.member or "").casefold())


def student_of(league: League, user_id: int) -> CourseStudent | None:
    """Finds one student. None for staff and for outsiders."""
    return next(iter(students(league, user_id=user_id)), None)


def groups(league: League) -> list[str]:
    named = league.roster.enrolled().exclude(group="")
    return list(named.order_by("group").values_list("group", flat=True).distinct())


def listed_staff(league: League, *, group: str = "") -> list[Student]:
    """Lists the students on the class list who are also staff. They get no grades, so no export has them."""
    rows = league.roster.enrolled().filter(user__in=staff_ids(league)).select_related("user")
    return [each for each in rows if group in ("", each.group)]


def courses_listing(user: User) -> QuerySet[League]:
    return League.objects.filter(roster__user=user)
