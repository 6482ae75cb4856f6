"""Sends the notices that wait in the outbox."""

import logging
import smtplib
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone

from arena.accounts.mail import confirmed_addresses
from arena.tournaments.models import Notice
from arena.translation.phrases import say
from arena.translation.readers import speaking_to

logger = logging.getLogger(__name__)

RETRY = timedelta(minutes=5)
_STALE = timedelta(days=1)
_AT_A_TIME = 50
_PERMANENT = 500
"""From this reply code on, a client should not try again (RFC 5321, section 4.2.1)."""


def send_notices() -> None:
    """Mails the notices that are due. Call it outside transactions. Putting one off claims it."""
    if not settings.SENDS_EMAIL:
        return
    now = timezone.now()
    due = Notice.objects.filter(mail_at__lte=now)
    notices = list(due.select_related("user", "tournament").order_by("mail_at")[:_AT_A_TIME])
    addresses = confirmed_addresses({each.user_id for each in notices}) if notices else {}
    for notice in notices:
        if not due.filter(pk=notice.pk).update(mail_at=now + RETRY):
            continue
        if notice.user_id in addresses and notice.created_at > now - _STALE:
            try:
                _send(notice, addresses[notice.user_id])
            except OSError as error:
                logger.warning("Can't send %s: %s", notice, error)
                code = _refusal_code(error)
                if code is None:  # the server is down or refuses the site, so the rest would fail too
                    return
                if code < _PERMANENT:
                    continue
        Notice.objects.filter(pk=notice.pk).update(mail_at=None)


def _refusal_code(error: OSError) -> int | None:
    """The server's reply code, if what it refused was only this recipient or this message."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return min(code for code, _text in error.recipients.values())
    return error.smtp_code if isinstance(error, smtplib.SMTPDataError) else None


def _send(notice: Notice, address: str) -> None:
    tournament = notice.tournament
    link = settings.SITE_URL and settings.SITE_URL + tournament.get_absolute_url()
    with speaking_to(notice.user), timezone.override(tournament.zone):
        body = "\n\n".join(filter(None, [tournament.name, say(notice.text), link]))
    send_mail(f"Tablić Arena: {tournament.name}", f"{body}\n", None, [address])
