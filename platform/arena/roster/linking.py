"""Links a student of a class list to an account: by their personal link, or by a confirmed address."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.mail import verified_addresses
from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.leagues.locking import lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League, new_invitation
from arena.roster import phrases
from arena.roster.closing import readmit
from arena.roster.logged_names import erase_logged_names, move_logged_names
from arena.roster.models import Student
from arena.web.hooks import Hook
from arena.web.refusal import Refusal, Unavailable

ACCOUNT_REPLACED: Hook[Callable[[League, User, User], None]] = Hook()
"""Each callback takes the league, a student's deleted account and their new one, under the league's lock."""
STUDENT_MOVED: Hook[Callable[[League, Student | User, Student | User], None]] = Hook()
"""Each callback moves what it keeps for one row or unlisted account to another, under the league's lock."""
CLASS_LIST_CHANGED: Hook[Callable[[int], None]] = Hook()
"""Each callback takes the league's id, after an import, or when a student is put back, linked or unlinked."""
LINK_RENEWED: Hook[Callable[[Student], object]] = Hook()
"""Each callback ends another way into a row that has got a new personal link, under the league's lock."""
RENEWAL_EFFECTS: Hook[Callable[[Student], Iterable[str]]] = Hook()
"""Says in sentences what those would do."""


def note_list_changed(league: League) -> None:
    for follow_up in CLASS_LIST_CHANGED:
        follow_up(league.pk)


def invited_student(secret: str) -> Student:
    rows = Student.objects.enrolled().filter(league__deleted_at=None).select_related("league", "user")
    student = rows.filter(invitation=secret).first() if secret.isprintable() else None
    if student is None:
        raise Unavailable(_("This personal link is not valid. Ask your lecturer for a new one."))
    return student


@transaction.atomic
def link(secret: str, user: User) -> None:
    """Makes the user the student whose link this is, and a member of the league. Raises Refusal."""
    lock_user(user)
    league = lock_open_league(invited_student(secret).league_id)
    student = invited_student(secret)  # again: the link may have been revoked meanwhile
    if student.user_id != user.pk:
        if student.has_account:
            raise Refusal(_("Another account has used this link. If that wasn't you, tell your lecturer."))
        if league.is_staffed_by(user):
            raise Refusal(_("This link is for a student, and you are on the league's staff."))
        if league.roster.enrolled().filter(user=user).exists():
            raise Refusal(_("Your account is on the class list already, as someone else."))
        replaced = league.roster.filter(user=user)  # a dropped row
        move_student(league, replaced.first() or user, student)
        replaced.update(user=None)
        if student.user:
            student.deleted_accounts.append(student.user.pk)
            for take_over in ACCOUNT_REPLACED:
                take_over(league, student.user, user)
            line = phrases.STUDENT_REJOINED()
            log_act(league, None, line, about=user)
        student.user = user
        student.save(update_fields=["user", "deleted_accounts"])
        note_list_changed(league)
    readmit(league, user)


def move_student(league: League, old: Student | User, new: Student | User) -> None:
    for move in STUDENT_MOVED:
        move(league, old, new)


def merge_rows(league: League, duplicate: Student, kept: Student) -> None:
    """Deletes a student's second row, which has no account. The caller holds the league's lock."""
    move_student(league, duplicate, kept)
    move_logged_names(league, duplicate.pk, kept.pk)
    duplicate.delete()


def revoke_links(rows: QuerySet[Student]) -> None:
    """Replaces these students' personal links, and stops linking them automatically by address."""
    for pk in rows.values_list("pk", flat=True):
        Student.objects.filter(pk=pk).update(invitation=new_invitation(), links_itself=False)


@transaction.atomic
def renew_link(by: User, student: Student) -> None:
    """Makes a new personal link, and unlinks the student's account.

    A deleted account stays linked, for its grades.
    """
    student = _lock(student)
    row = Student.objects.filter(pk=student.pk)
    revoke_links(row)
    if student.has_account:
        row.update(user=None)
        note_list_changed(student.league)
    for follow_up in LINK_RENEWED:
        follow_up(student)
    line = phrases.PERSONAL_LINK_RENEWED()
    log_act(student.league, by, line, about=student.user)


@transaction.atomic
def drop(by: User, student: Student) -> None:
    student = _lock(student)
    if Student.objects.enrolled().filter(pk=student.pk).update(dropped_at=timezone.now()):
        log_act(student.league, by, phrases.STUDENT_DROPPED(), about=student.user)


@transaction.atomic
def restore(by: User, student: Student) -> None:
    student = _lock(student)
    if student.dropped_at:
        put_back(student)
        note_list_changed(student.league)
        log_act(student.league, by, phrases.STUDENT_RESTORED(), about=student.user)


def put_back(student: Student) -> None:
    """Puts a dropped student back on the list, and readmits them to a closed league.

    The caller holds the league's lock.
    """
    Student.objects.filter(pk=student.pk).update(dropped_at=None)
    if student.user and student.has_account and student.league.roster_only:
        readmit(student.league, student.user)


@transaction.atomic
def erase(by: User, student: Student) -> None:
    """Deletes a dropped student's name and id, as after importing the wrong class."""
    student = _lock(student)
    if not student.dropped_at:
        raise Refusal(_("Take them off the class list first."))
    log_act(student.league, by, phrases.STUDENT_ERASED(), about=student.user)
    if student.user and student.has_account:
        move_student(student.league, student, student.user)
    erase_logged_names(student.league, student.pk)
    student.delete()


def _lock(student: Student) -> Student:
    current = lock_open_league(student.league_id).roster.filter(pk=student.pk).first()
    if current is None:
        raise Http404
    return current


def link_by_address(league: League) -> None:
    """Links each student without an account to the account that has confirmed their address."""
    free = {row.folded_email: row for row in _free_rows().filter(league=league)}
    found = [
        (free[address], user) for user, address in verified_addresses(user__is_active=True) if address in free
    ]
    users = User.objects.in_bulk([user for _row, user in found])
    for row, user_id in found:
        _link_if_free(row, users[user_id])


def link_account(user: User) -> None:
    """Links the rows, in any league, that have one of this account's confirmed addresses."""
    addresses = [address for _user, address in verified_addresses(user=user)]
    for row in _free_rows().filter(folded_email__in=addresses):
        _link_if_free(row, user)


def _free_rows() -> QuerySet[Student]:
    rows = Student.objects.enrolled().without_account()
    rows = rows.filter(links_itself=True, league__archived_at=None, league__is_rehearsal=False)
    return rows.exclude(email="")


def _link_if_free(row: Student, user: User) -> None:
    with suppress(Refusal, Unavailable):  # they are staff or listed already, or the row has just changed
        link(row.invitation, user)
