"""Mails the rows of a table that has a `mail_at` column, and reports those that did not get through."""

import logging
import smtplib
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.encoding import force_bytes

logger = logging.getLogger(__name__)

RETRY = timedelta(minutes=5)
_BATCH_SIZE = 50
_MAX_FAILURE_LENGTH = 300
_MIN_PERMANENT_CODE = 500
"""From this reply code on, a client should not try again (RFC 5321, section 4.2.1)."""


class Letter(NamedTuple):
    address: str
    subject: str
    body: str
    unsubscribe_url: str = ""


Report = Callable[[QuerySet[Any], str], object]
"""A callback that gets rows and the reason why their mail failed, or "" if it was sent.

A failed row keeps its `mail_at` if it will be tried again.
"""


def send_due(rows: QuerySet[Any], write: Callable[[Any], Letter | None], report: Report) -> None:
    """Mails the rows that are due. Call it outside transactions.

    Each row's `mail_at` is first moved to the next try, so that no other process sends it too.
    """
    if not settings.SENDS_EMAIL:
        return
    now = timezone.now()
    due = rows.filter(mail_at__lte=now)
    for row in due.order_by("mail_at")[:_BATCH_SIZE]:
        if not due.filter(pk=row.pk).update(mail_at=now + RETRY):
            continue
        claimed = rows.filter(pk=row.pk, mail_at=now + RETRY)  # none, if it was queued anew meanwhile
        letter = write(row)
        error = _send(letter) if letter else None
        if error:
            logger.warning("Can't send %s: %s", row, error)
        if error and not isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError):
            # The server is down or refuses the site, so all would fail.
            report(claimed | due, _reply(error)[1])
            return
        code, failure = _reply(error) if error else (None, "")
        with transaction.atomic():
            if letter:
                report(claimed, failure)
            if code is None or code >= _MIN_PERMANENT_CODE:
                claimed.update(mail_at=None)


def _send(letter: Letter) -> OSError | None:
    subject = settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + letter.subject
    message = EmailMessage(subject, f"{letter.body}\n", to=[letter.address])
    if letter.unsubscribe_url:  # with these, mail programs offer a button (RFC 8058)
        message.extra_headers["List-Unsubscribe"] = f"<{letter.unsubscribe_url}>"
        message.extra_headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    try:
        message.send()
    except OSError as error:
        return error
    return None


def _reply(error: OSError) -> tuple[int, str]:
    """Returns the server's reply code, or 0 if it gave none, and the failure as one line."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, text = min(error.recipients.values())
    elif isinstance(error, smtplib.SMTPResponseException):
        code, text = error.smtp_code, force_bytes(error.smtp_error)
    else:
        return 0, error.strerror or str(error) or type(error).__name__
    words = text.decode(errors="replace").replace("\0", "").split()
    return code, " ".join([str(code), *words])[:_MAX_FAILURE_LENGTH]
