"""Who a course's students are: its class list, and the players who are not on it."""

from typing import NamedTuple

from arena.leagues.members import players
from arena.leagues.models import League
from arena.web.text import searchable


class Person(NamedTuple):
    user_id: int | None
    """None until they join."""
    member: str | None
    student_id: str = ""
    given_name: str = ""
    family_name: str = ""
    email: str = ""
    group: str = ""
    login: str = ""
    canvas_id: str = ""

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip()


def students(league: League, *, group: str = "", search: str = "") -> list[Person]:
    """Lists them by family name, and those who are not on the class list last. Staff are left out."""
    names = dict(players(league).values_list("user", "user__username"))
    rows, wanted = league.roster.all(), searchable(search.strip())
    if group:
        rows = rows.filter(group=group) if group.isprintable() else rows.none()
    listed, found = set(), []
    for user_id, text, *fields in rows.values_list("user", "search_text", *Person._fields[2:]):
        listed.add(user_id)
        if user_id and user_id not in names:
            continue
        if wanted in text or wanted in searchable(names.get(user_id, "")):
            found.append(Person(user_id, names.get(user_id), *fields))
    others = [] if group else [Person(pk, name) for pk, name in names.items() if pk not in listed]
    if wanted:
        others = [each for each in others if wanted in searchable(each.member or "")]
    return found + sorted(others, key=lambda each: (each.member or "").casefold())


def student_of(league: League, user_id: int) -> Person | None:
    """Finds one student. None for staff and for outsiders."""
    name = players(league).filter(user=user_id).values_list("user__username", flat=True).first()
    fields = league.roster.filter(user=user_id).values_list(*Person._fields[2:]).first() or ()
    return Person(user_id, name, *fields) if name else None


def groups(league: League) -> list[str]:
    return list(league.roster.exclude(group="").order_by("group").values_list("group", flat=True).distinct())
