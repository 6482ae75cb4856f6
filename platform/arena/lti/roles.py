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
    own = member.own_role if is_the_courses else held if held in _RANKS else ""
    role = own if own and _RANKS[own] >= _RANKS.get(member.role, 0) else member.role
    if role != held and (is_the_courses or role in _RANKS):
        log_act(league, None, phrases.ROLE_FOLLOWED(course=member.course.title), about=user)
        _set_role(league, user, role)
    member.applied_role, member.own_role = member.role, own
    member.granted_role = role if role in _RANKS and role != own else ""
    member.save(update_fields=["applied_role", "granted_role", "own_role"])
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
