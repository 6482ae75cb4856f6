"""Gathers the notices that can wait into at most one mail a day for each person."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q

from arena.leagues.mailing.letters import MAX_AGE
from arena.leagues.models import Digest, Notice, NoticeChoices
from arena.leagues.notices import NOTICE_KINDS

PAUSE_BETWEEN_DIGESTS = timedelta(days=1)
GATHERING_TIME = timedelta(hours=1)
"""A notice waits at least this long, since one piece of news often brings more."""

_PEOPLE_AT_A_TIME = 200


def belongs_in_a_digest() -> Q:
    news = [each.name for each in NOTICE_KINDS if each.is_news]
    return Q(kind__in=news) | Q(user__in=NoticeChoices.objects.filter(digest_only=True).values("user"))


def gather_digests(now: datetime) -> None:
    """Sets notices aside, and makes the digests that are due. While nothing is, it writes nothing."""
    if (arrived := Notice.objects.filter(belongs_in_a_digest(), mail_at__lte=now)).exists():
        arrived.update(mail_at=None, awaits_digest=Q(created_at__gt=now - MAX_AGE))
    if (sent := Digest.objects.filter(mail_at=None, tried_at__lte=now - PAUSE_BETWEEN_DIGESTS)).exists():
        sent.delete()
    waiting = Notice.objects.filter(awaits_digest=True, created_at__lte=now - GATHERING_TIME)
    people = waiting.exclude(user__in=Digest.objects.values("user")).order_by().values_list("user", flat=True)
    for user_id in people.distinct()[:_PEOPLE_AT_A_TIME]:
        _make_digest(user_id)


@transaction.atomic
def _make_digest(user_id: int) -> None:
    waiting = Notice.objects.filter(user=user_id, awaits_digest=True)
    if not waiting.filter(read=False).exists():
        waiting.filter(read=True).update(awaits_digest=False)
        return
    digest, is_new = Digest.objects.get_or_create(user_id=user_id)
    if is_new:
        waiting.update(awaits_digest=False, digest=digest)
