"""Sends students their personal links, by e-mail or as a sheet."""

from collections.abc import Iterator

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.outbox import Letter, send_due
from arena.jobs.steps import Moment
from arena.leagues.locking import lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.roster import phrases
from arena.roster.models import Student
from arena.web.refusal import Refusal


def to_be_mailed(league: League) -> QuerySet[Student]:
    return league.roster.enrolled().without_account().exclude(email="")


def not_reached(league: League) -> QuerySet[Student]:
    """Finds the students whose mail the server refused. Only those with `mail_at` set are retried."""
    return to_be_mailed(league).exclude(mail_failure="")


@transaction.atomic
def mail_links(by: User, league: League, students: QuerySet[Student], origin: str) -> int:
    """Queues a mail to each of these students, in the sender's language. Returns their number."""
    lock_open_league(league.pk)
    if league.is_rehearsal:
        raise Refusal(_("A rehearsal sends no e-mail."))
    if not settings.SENDS_EMAIL:
        raise Refusal(_("This site sends no e-mail. Download the links instead."))
    terms = {"origin": settings.SITE_URL or origin, "language": translation.get_language()}
    count = students.update(mail_at=timezone.now(), mail_terms=terms, mail_failure="")
    log_act(league, by, phrases.PERSONAL_LINKS_MAILED(count=count))
    return count


def links_to_mail(now: Moment) -> QuerySet[Student]:
    return Student.objects.filter(mail_at__lte=now) if settings.SENDS_EMAIL else Student.objects.none()


def send_links() -> None:
    send_due(Student.objects.select_related("league"), _letter, _note_failure)


def _note_failure(rows: QuerySet[Student], failure: str) -> None:
    """Writes one row at a time, since it holds no league's lock and an import writes them in any order."""
    for pk in rows.exclude(mail_failure=failure).values_list("pk", flat=True):
        rows.filter(pk=pk).update(mail_failure=failure)


def _letter(student: Student) -> Letter | None:
    if student.has_account or student.dropped_at or not student.email or student.league.archived_at:
        return None
    with translation.override(student.mail_terms["language"]):
        text = _("This link joins you to %(league)s as %(name)s. It is yours alone, so don't pass it on.")
    words = {"league": student.league.name, "name": student.label}
    link = student.mail_terms["origin"] + student.invitation_path
    return Letter(student.email, student.league.name, f"{text % words}\n\n{link}")


def link_rows(league: League, origin: str) -> Iterator[list[object]]:
    yield ["student id", "name", "email", "group", "member", "link"]
    for each in league.roster.enrolled().select_related("user"):
        member, link = (each.member, "") if each.member else ("", origin + each.invitation_path)
        yield [each.student_id, each.name, each.email, each.group, member, link]
