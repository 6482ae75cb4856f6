"""Makes a person's role in a league follow their role in its course."""

from arena.accounts.models import User
from arena.leagues.log import log_act
from arena.leagues.managing.removal import remove_member
from arena.leagues.members import PLAYER_RETURNED
from arena.leagues.models import League, Membership, Role
from arena.lti import phrases
from arena.lti.models import CourseMember

_RANKS: dict[str, int] = {Role.ASSISTANT: 1, Role.ORGANISER: 2, Role.OWNER: 3}


def follow_role(league: League, member: CourseMember, user: User) -> None:
    """Acts on a change of the member's role in the course. The caller holds the league's lock.

    The course takes back only what it gave. A role that an organiser has given stays.
    """
    if member.role == member.applied_role:
        return
    membership = league.memberships.filter(user=user).first()
    held = membership.role if membership else ""
    is_the_courses = bool(held) and held == member.granted_role
    member.applied_role, member.granted_role = member.role, ""
    if is_the_courses or _RANKS.get(member.role, 0) > _RANKS.get(held, 0):
        log_act(league, None, phrases.ROLE_FOLLOWED(course=member.course.title), about=user)
        _set_role(league, user, member.role)
        member.granted_role = member.role if member.role in _RANKS else ""
    member.save(update_fields=["applied_role", "granted_role"])
    user.forget_roles()


def _set_role(league: League, user: User, role: str) -> None:
    if not role:
        remove_member(user, league.memberships.get(user=user))
        return
    rights = {"is_organiser": role == Role.ORGANISER, "is_assistant": role == Role.ASSISTANT}
    Membership.objects.update_or_create(league=league, user=user, defaults=rights)
    if role == Role.PLAYER:
        for welcome in PLAYER_RETURNED:
            welcome(league, user)
