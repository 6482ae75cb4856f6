"""Links a row of a class list to an account: by its personal link, or by a confirmed address."""

from collections.abc import Iterator
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.courses.models import Student
from arena.leagues.access import require_open
from arena.leagues.models import League, Membership, new_invitation
from arena.leagues.staff_log import log_act
from arena.translation.phrases import phrase
from arena.web.refusal import Refusal, Unavailable


def invited_student(secret: str) -> Student:
    rows = Student.objects.filter(league__deleted_at=None).select_related("league")
    student = rows.filter(invitation=secret).first() if secret.isprintable() else None
    if student is None:
        raise Unavailable(_("This personal link is not valid. Ask your lecturer for a new one."))
    return student


@transaction.atomic
def link(student: Student, user: User) -> None:
    """Makes the user this student, and a member of the league. Raises Refusal."""
    league = League.objects.select_for_update(no_key=True).get(pk=student.league_id)
    student.refresh_from_db(fields=["user"])
    if student.user_id == user.pk:
        return
    require_open(league)
    if student.user_id:
        raise Refusal(_("Another account has used this link. If that wasn't you, tell your lecturer."))
    if league.is_staffed_by(user):
        raise Refusal(_("This link is for a student, and you are on the league's staff."))
    if league.roster.filter(user=user).exists():
        raise Refusal(_("Your account is on the class list already, as someone else."))
    student.user = user
    student.save(update_fields=["user"])
    Membership.objects.get_or_create(league=league, user=user)


def unlink(rows: QuerySet[Student]) -> None:
    """Frees the rows, with new personal links. An address no longer links them by itself."""
    for pk in rows.values_list("pk", flat=True):
        Student.objects.filter(pk=pk).update(user=None, invitation=new_invitation(), links_itself=False)


@transaction.atomic
def renew_link(by: User, student: Student) -> None:
    require_open(student.league)
    unlink(Student.objects.filter(pk=student.pk))
    log_act(
        student.league,
        by,
        phrase("Made a new personal link for a row of the class list."),
        about=student.user,
    )


@transaction.atomic
def remove_row(by: User, student: Student) -> None:
    require_open(student.league)
    log_act(student.league, by, phrase("Removed a row from the class list."), about=student.user)
    student.delete()


def link_by_address(league: League) -> None:
    """Links each free row whose address an account has confirmed."""
    free = {row.folded_email: row for row in _free_rows().filter(league=league)}
    found = [(free[address], user) for user, address in _confirmed(user__is_active=True) if address in free]
    users = User.objects.in_bulk([user for _row, user in found])
    for row, user_id in found:
        _link_if_free(row, users[user_id])


def link_account(user: User) -> None:
    """Links the rows, in any league, that have one of this account's confirmed addresses."""
    for row in _free_rows().filter(folded_email__in=[address for _user, address in _confirmed(user=user)]):
        _link_if_free(row, user)


def _free_rows() -> QuerySet[Student]:
    return Student.objects.filter(user=None, links_itself=True, league__archived_at=None).exclude(email="")


def _link_if_free(row: Student, user: User) -> None:
    try:
        link(row, user)
    except Refusal:  # they are staff, or on the list already
        return


def _confirmed(**which: Any) -> Iterator[tuple[int, str]]:
    """Yields accounts' ids and addresses. The site's own identity provider is believed unless it demurs."""
    for user, address in EmailAddress.objects.filter(verified=True, **which).values_list("user", "email"):
        yield user, address.lower()
    for user, told in SocialAccount.objects.filter(**which).values_list("user", "extra_data"):
        claims = told | told.get("id_token", {}) | told.get("userinfo", {})
        if isinstance(claims.get("email"), str) and claims.get("email_verified", True) in (True, "true"):
            yield user, claims["email"].lower()
