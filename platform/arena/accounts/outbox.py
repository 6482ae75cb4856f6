"""Mails the rows of a table that has a `mail_at` column, and tries again while the server is down."""

import logging
import smtplib
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import QuerySet
from django.utils import timezone

logger = logging.getLogger(__name__)

RETRY = timedelta(minutes=5)
_AT_A_TIME = 50
_PERMANENT = 500
"""From this reply code on, a client should not try again (RFC 5321, section 4.2.1)."""


class Letter(NamedTuple):
    address: str
    subject: str
    body: str


def send_due(rows: QuerySet[Any], write: Callable[[Any], Letter | None]) -> None:
    """Mails the rows that are due. Call it outside transactions. Putting one off claims it."""
    if not settings.SENDS_EMAIL:
        return
    now = timezone.now()
    due = rows.filter(mail_at__lte=now)
    for row in due.order_by("mail_at")[:_AT_A_TIME]:
        if not due.filter(pk=row.pk).update(mail_at=now + RETRY):
            continue
        if letter := write(row):
            subject = settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + letter.subject
            try:
                send_mail(subject, f"{letter.body}\n", None, [letter.address])
            except OSError as error:
                logger.warning("Can't send %s: %s", row, error)
                code = _refusal_code(error)
                if code is None:  # the server is down or refuses the site, so the rest would fail too
                    return
                if code < _PERMANENT:
                    continue
        rows.filter(pk=row.pk).update(mail_at=None)


def _refusal_code(error: OSError) -> int | None:
    """Gives the server's reply code, if what it refused was only this recipient or this message."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return min(code for code, _text in error.recipients.values())
    return error.smtp_code if isinstance(error, smtplib.SMTPDataError) else None
