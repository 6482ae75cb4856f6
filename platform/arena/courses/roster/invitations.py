"""Gets the personal links to the students, and closes the league to everyone else."""

from collections.abc import Iterator

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.outbox import Letter, send_due
from arena.courses.models import Student
from arena.courses.staff.removal import remove_member
from arena.leagues.access import require_open
from arena.leagues.members import players
from arena.leagues.models import League, Membership
from arena.leagues.staff_log import log_act
from arena.translation.phrases import phrase
from arena.web.refusal import Refusal


def to_be_mailed(league: League) -> QuerySet[Student]:
    return league.roster.filter(user=None).exclude(email="")


@transaction.atomic
def mail_links(by: User, league: League, origin: str) -> int:
    """Queues a mail to each student who has not joined, in the sender's language. Returns their number."""
    require_open(league)
    if not settings.SENDS_EMAIL:
        raise Refusal(_("This site sends no e-mail. Download the links instead."))
    terms = {"origin": settings.SITE_URL or origin, "language": translation.get_language()}
    count = to_be_mailed(league).update(mail_at=timezone.now(), mail_terms=terms)
    log_act(league, by, phrase("Mailed personal links: %(count)s.", count=count))
    return count


def send_links() -> None:
    send_due(Student.objects.select_related("league"), _letter)


def _letter(student: Student) -> Letter | None:
    if student.user_id or not student.email or student.league.archived_at:
        return None
    with translation.override(student.mail_terms["language"]):
        text = _("This link joins you to %(league)s as %(name)s. It is yours alone, so don't pass it on.")
    words = {"league": student.league.name, "name": student.label}
    link = student.mail_terms["origin"] + student.invitation_path
    return Letter(student.email, student.league.name, f"{text % words}\n\n{link}")


def link_rows(league: League, origin: str) -> Iterator[list[object]]:
    yield ["student id", "name", "email", "group", "member", "link"]
    for each in league.roster.select_related("user"):
        member, link = (each.user.username, "") if each.user else ("", origin + each.invitation_path)
        yield [each.student_id, each.name, each.email, each.group, member, link]


def players_not_listed(league: League) -> QuerySet[Membership]:
    return players(league).exclude(user__in=league.roster.exclude(user=None).values("user"))


def close_to_others(by: User, league: League) -> None:
    """Makes the league private, lets only personal links in, and removes the players who are not listed."""
    require_open(league)
    if league.is_default:
        raise Refusal(_("The site's own leagues stay open to everyone. Make a league for the course."))
    League.objects.filter(pk=league.pk).update(roster_only=True, is_public=False)
    log_act(league, by, phrase("Closed the league to all but its class list."))
    for membership in players_not_listed(league):
        remove_member(by, membership)


@transaction.atomic
def open_to_others(by: User, league: League) -> None:
    require_open(league)
    League.objects.filter(pk=league.pk).update(roster_only=False)
    log_act(league, by, phrase("Opened the league to anyone with its invitation link."))
