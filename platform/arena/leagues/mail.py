"""Sends the notices that wait in the outbox."""

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts.mail import confirmed_addresses
from arena.accounts.models import User
from arena.accounts.outbox import Letter, send_due
from arena.jobs.steps import Moment
from arena.leagues.models import Notice
from arena.translation.phrases import say
from arena.translation.readers import speaking_to

_STALE_DAYS = 1


def notices_to_mail(now: Moment) -> QuerySet[Notice]:
    return Notice.objects.filter(mail_at__lte=now) if settings.SENDS_EMAIL else Notice.objects.none()


def send_notices() -> None:
    send_due(Notice.objects.select_related("user", "league"), _letter, _note_failure)


def _note_failure(notices: QuerySet[Notice], failure: str) -> None:
    User.objects.filter(pk__in=notices.values("user")).exclude(mail_failure=failure).update(
        mail_failure=failure
    )


def _letter(notice: Notice) -> Letter | None:
    address = confirmed_addresses([notice.user_id]).get(notice.user_id)
    if not address or notice.league.is_rehearsal or (timezone.now() - notice.created_at).days >= _STALE_DAYS:
        return None
    link = settings.SITE_URL and settings.SITE_URL + notice.path
    with speaking_to(notice.user), timezone.override(notice.zone):
        parts = [notice.title, say(notice.text), notice.text["parameters"].get("in_mail"), link]
        return Letter(address, notice.title, "\n\n".join(filter(None, parts)))
