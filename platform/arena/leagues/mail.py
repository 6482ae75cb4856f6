"""Sends the notices and the digests that wait in the outbox."""

from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts.models import User
from arena.accounts.outbox import send_due
from arena.jobs.steps import Moment
from arena.leagues.mailing.digests import belongs_in_a_digest, gather_digests
from arena.leagues.mailing.letters import digest_letter, notice_letter
from arena.leagues.models import Digest, Notice


def notices_to_mail(now: Moment) -> QuerySet[Notice]:
    return Notice.objects.filter(mail_at__lte=now) if settings.SENDS_EMAIL else Notice.objects.none()


def send_notices() -> None:
    if not settings.SENDS_EMAIL:
        return
    gather_digests(timezone.now())
    single = Notice.objects.exclude(belongs_in_a_digest())
    send_due(single.select_related("user", "league"), notice_letter, _note_failure)
    send_due(Digest.objects.select_related("user"), digest_letter, _note_digests_try)


def _note_failure(rows: QuerySet[Any], failure: str) -> None:
    users = User.objects.filter(pk__in=rows.values("user")).exclude(mail_failure=failure)
    for pk in users.values_list("pk", flat=True):  # one update would lock them in no fixed order
        User.objects.filter(pk=pk).update(mail_failure=failure)


def _note_digests_try(digests: QuerySet[Digest], failure: str) -> None:
    _note_failure(digests, failure)
    digests.update(tried_at=timezone.now())
