"""What a launch does: it finds or makes the person's account, and lets them into the league."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.services import add_user, lock_user
from arena.grades.changes import note_grades_changed
from arena.leagues.locking import lock_league, lock_rows
from arena.leagues.models import League, Role
from arena.lti.class_list import ClassList, await_match, set_role, undo_match
from arena.lti.courses import course_of, launched_course, lock_platform, note_what_launch_says
from arena.lti.models import Course, CourseMember, Identity
from arena.lti.people import Person
from arena.lti.protocol.launches import Launch
from arena.lti.roles import follow_role
from arena.roster.closing import readmit
from arena.roster.linking import link, merge_rows
from arena.web.refusal import Refusal


def account_of(launch: Launch) -> User | None:
    identities = Identity.objects.filter(platform=launch.platform_id, subject=launch.person.subject)
    identity = identities.select_related("user").first()
    return identity.user if identity else None


@transaction.atomic
def make_account(launch: Launch, name: str) -> User:
    """Makes an account without a password, which the platform signs in to. Raises Refusal."""
    try:
        user = add_user(name)
    except IntegrityError:
        raise Refusal(_("That name has just been taken. Choose another.")) from None
    link_account(launch, user)
    return user


@transaction.atomic
def link_account(launch: Launch, user: User) -> None:
    """Lets the launch's person sign in to this account, which must be signed in or new. Raises Refusal."""
    lock_user(user)
    lock_platform(launch.platform_id)
    try:
        with transaction.atomic():
            Identity.objects.create(platform_id=launch.platform_id, subject=launch.person.subject, user=user)
    except IntegrityError:
        raise Refusal(
            _("This account or you are linked already, to someone else in this platform.")
        ) from None
    if course := launched_course(launch):
        enter_course(course, launch, user)


def forget_roles_of(user: User) -> None:
    """Notes that a deleted account holds no role, so that the person's next one is given theirs again."""
    for identity in Identity.objects.filter(user=user):
        _members_of(identity).update(applied_role="", granted_role="", own_role="", claimed_details={})


def _members_of(identity: Identity) -> QuerySet[CourseMember]:
    return CourseMember.objects.filter(course__platform=identity.platform_id, subject=identity.subject)


@transaction.atomic
def unlink_account(identity: Identity) -> None:
    """Ends a platform's way into an account, and takes back the staff roles that its courses gave."""
    user = identity.user
    lock_user(user)
    if not (user.has_usable_password() or user.socialaccount_set.exists()):  # type: ignore[attr-defined]
        raise Refusal(_("Set a password first, or you could not sign in again."))
    members = _members_of(identity)
    lock_rows(League.objects.filter(pk__in=members.values("course__league")))
    for member in members.exclude(applied_role="").select_related("course__league"):
        league = member.course.league
        if not league.archived_at:
            member.role = ""  # not saved: they are still in the course
            follow_role(league, member, user)
    members.update(applied_role="", granted_role="", own_role="")  # in archived leagues too
    identity.delete()


@transaction.atomic
def enter_course(course: Course, launch: Launch, user: User) -> None:
    """Gives the account its role in the league, and a student their row of the class list. Raises Refusal."""
    lock_user(user)
    league = lock_league(course.league_id)
    current = course_of(league)
    if league.archived_at or current is None or current != course:
        return
    member, is_new = course.course_members.get_or_create(subject=launch.person.subject)
    # A launch's page can be opened again, after the platform has said something newer of the person.
    last_heard = [member.launched_at, current.listed_at]
    if is_new or all(at <= launch.checked_at for at in last_heard if at):
        note_what_launch_says(current, launch)
        member.launched_at = launch.checked_at
        member.save(update_fields=["launched_at"])
        set_role(member, launch.person.role)
    follow_role(league, member, user)
    if member.role != Role.PLAYER or league.is_staffed_by(user):
        return
    if league.roster.enrolled().filter(pk=member.student_id or 0, user=user).exists():
        readmit(league, user)
    else:
        _take_row(league, member, launch.person, user)
        note_grades_changed(league.pk)


def _take_row(league: League, member: CourseMember, person: Person, user: User) -> None:
    class_list = ClassList(league, member.course)
    given, own = class_list.rows.get(member.student_id or 0), class_list.row_of_account(user.pk)
    if given and own and not given.user_id:
        # They had joined before. The other row is someone else's, unless the course's list added it.
        if not undo_match(given):
            merge_rows(league, given, own)
        member.student, given, class_list = None, None, ClassList(league, member.course)
    row = given or own
    if (row.has_account and row.user_id != user.pk) if row else class_list.has_joined_as(person.details):
        raise Refusal(
            _(
                "The class list has you under another account. Sign in to that one and link it, or ask your "
                "lecturer for a new personal link."
            )
        )
    if row is None and class_list.free_rows_like(person.details):
        await_match(member, person)
        readmit(league, user)  # they can play meanwhile, and their grades go with the account
    else:
        link(class_list.enrol(member, person, row).invitation, user)
