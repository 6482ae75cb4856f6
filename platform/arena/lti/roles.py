"""Makes a person's role in a league follow their role in its course."""

from django.db.models import Q, QuerySet

from arena.accounts.models import User
from arena.leagues.log import log_act
from arena.leagues.managing.removal import remove_member
from arena.leagues.members import PLAYER_RETURNED
from arena.leagues.models import League, Membership, Role
from arena.lti import phrases
from arena.lti.courses import course_of
from arena.lti.models import CourseMember, Identity, RoleLimit

_RANKS: dict[str, int] = {Role.ASSISTANT: 1, Role.ORGANISER: 2, Role.OWNER: 3}


def follow_role(league: League, member: CourseMember, user: User) -> None:
    """Acts on a change of the member's role in the course. The caller holds the league's lock.

    The course takes back only what it gave. A role that an organiser has given stays, and one that an
    organiser has taken away is not given again.
    """
    if member.role == member.applied_role:
        return
    membership = league.memberships.filter(user=user).first()
    held = membership.role if membership else ""
    is_the_courses = bool(held) and held == member.granted_role
    own = member.own_role if is_the_courses else held if held in _RANKS else ""
    offered = _limited_role(league, member, user)
    role = own if own and _RANKS[own] >= _RANKS.get(offered, 0) else offered
    if role != held and (is_the_courses or role in _RANKS):
        log_act(league, None, phrases.ROLE_FOLLOWED(course=member.course.title), about=user)
        _set_role(league, user, role)
    member.applied_role, member.own_role = member.role, own
    member.granted_role = role if role in _RANKS and role != own else ""
    member.save(update_fields=["applied_role", "granted_role", "own_role"])
    user.forget_roles()


def _limited_role(league: League, member: CourseMember, user: User) -> str:
    """Gives the member's role in the course, lowered to what the league's organisers have left them."""
    if member.role not in _RANKS:
        return member.role
    limits = _limits_on(league, user)
    roles = [member.role, *limits.values_list("role", flat=True)]
    limits.filter(subject="").update(platform=member.course.platform_id, subject=member.subject)
    return min(roles, key=lambda role: _RANKS.get(role, 0))


def _limits_on(league: League, user: User) -> QuerySet[RoleLimit]:
    theirs = Q(user=user)
    for identity in Identity.objects.filter(user=user):
        theirs |= Q(platform=identity.platform_id, subject=identity.subject)
    return RoleLimit.objects.filter(theirs, league=league)


def limit_role(league: League, user: User, old: Role, new: Role | None) -> None:
    """Keeps the course from undoing an organiser's removal or demotion of someone on the staff.

    A promotion raises that limit again.
    """
    role, limits = new if new and new in _RANKS else "", _limits_on(league, user)
    rank = _RANKS.get(role, 0)
    if rank >= _RANKS[Role.ORGANISER]:
        limits.delete()
    elif rank > _RANKS.get(old, 0):
        limits.update(role=role)
    elif rank < _RANKS.get(old, 0) and (course := course_of(league)):
        identity = course.platform.identities.filter(user=user).first()
        subject = identity.subject if identity else ""
        RoleLimit.objects.create(
            league=league, platform=course.platform, subject=subject, user=user, role=role
        )


def _set_role(league: League, user: User, role: str) -> None:
    if not role:
        remove_member(user, league.memberships.get(user=user))
        return
    rights = {"is_organiser": role == Role.ORGANISER, "is_assistant": role == Role.ASSISTANT}
    Membership.objects.update_or_create(league=league, user=user, defaults=rights)
    if role == Role.PLAYER:
        for welcome in PLAYER_RETURNED:
            welcome(league, user)
