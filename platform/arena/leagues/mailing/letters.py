"""Writes the mail for a notice, and for a digest."""

from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arena.accounts.mail import confirmed_addresses
from arena.accounts.outbox import Letter
from arena.leagues.mailing.choices import DIGEST, choices_of, unsubscribe_url
from arena.leagues.models import Digest, Notice
from arena.leagues.notices import unread_notices
from arena.translation.phrases import say
from arena.translation.readers import speaking_to

MAX_AGE = timedelta(days=1)
"""Mail that could not be sent in this time is dropped."""

_MAX_NOTICES_IN_A_DIGEST = 30


def notice_letter(notice: Notice) -> Letter | None:
    is_wanted = choices_of(notice.user_id).is_mailed(notice.kind) and not notice.league.is_rehearsal
    if not is_wanted or timezone.now() - notice.created_at >= MAX_AGE:
        return None
    with speaking_to(notice.user):
        return _letter(notice.user_id, notice.title, "\n\n".join(_parts(notice)), notice.kind)


def digest_letter(digest: Digest) -> Letter | None:
    """Writes a digest. It leaves out what has been read on the site, or is outdated."""
    choices = choices_of(digest.user_id)
    unread = unread_notices(digest.user).filter(digest=digest, league__is_rehearsal=False)
    notices = [each for each in unread if choices.is_mailed(each.kind)]
    if not notices or timezone.now() - digest.created_at >= MAX_AGE:
        return None
    with speaking_to(digest.user):
        items = ["\n".join(_parts(each)) for each in reversed(notices[:_MAX_NOTICES_IN_A_DIGEST])]
        if older := len(notices[_MAX_NOTICES_IN_A_DIGEST:]):
            items.append(_("Older notices on the site: %(count)s.") % {"count": older})
        subject = ngettext("%(count)s new notice", "%(count)s new notices", len(notices))
        return _letter(digest.user_id, subject % {"count": len(notices)}, "\n\n".join(items), DIGEST)


def _parts(notice: Notice) -> list[str]:
    link = settings.SITE_URL and settings.SITE_URL + notice.path
    with timezone.override(notice.zone):
        parts = [notice.title, say(notice.text), notice.text["parameters"].get("in_mail"), link]
    return list(filter(None, parts))


def _letter(user_id: int, subject: str, text: str, scope: str) -> Letter | None:
    if not (address := confirmed_addresses([user_id]).get(user_id)):
        return None
    unsubscribe = unsubscribe_url(user_id, scope)
    footer = [
        "-- ",
        _("Stop mail like this: %(link)s") % {"link": unsubscribe},
        _("Choose what you get: %(link)s") % {"link": settings.SITE_URL + reverse("notice-choices")},
    ]
    return Letter(address, subject, "\n".join([text, "", *footer]), unsubscribe)
