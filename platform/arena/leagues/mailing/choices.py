"""Which kinds of notice a person gets, and which of them by mail."""

from collections.abc import Mapping

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.http import Http404
from django.urls import reverse

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.leagues.models import NoticeChoices
from arena.leagues.notices import NOTICE_KINDS, NoticeKind

DIGEST = "digest"
"""In a link to unsubscribe, it stands for all the kinds that the person's digest holds."""

_SALT = "unsubscribe"


def choices_of(user_id: int) -> NoticeChoices:
    return NoticeChoices.objects.filter(user=user_id).first() or NoticeChoices(user_id=user_id)


def listed_kinds() -> list[NoticeKind]:
    """Lists the kinds as they are offered: the news first, and the most general last."""
    return [each for each in NOTICE_KINDS if each.is_news] + [
        each for each in reversed(list(NOTICE_KINDS)) if not each.is_news
    ]


@transaction.atomic
def change_choices(
    user: User, *, shown: Mapping[str, bool], mailed: Mapping[str, bool], digest_only: bool | None = None
) -> NoticeChoices:
    """Turns the named kinds on or off, and leaves the others as they are."""
    lock_user(user)
    choices = choices_of(user.pk)
    before = (choices.muted, choices.unmailed, choices.digest_only)
    choices.muted, choices.unmailed = _turned_off(choices.muted, shown), _turned_off(choices.unmailed, mailed)
    choices.digest_only = choices.digest_only if digest_only is None else digest_only
    if (choices.muted, choices.unmailed, choices.digest_only) != before:
        choices.save()
    return choices


def _turned_off(before: list[str], switches: Mapping[str, bool]) -> list[str]:
    return sorted(name for name in {*before, *switches} if not switches.get(name, False))


def unsubscribe_url(user_id: int, scope: str) -> str:
    """Returns the link that stops one kind of mail, or the digest. It works without signing in."""
    return settings.SITE_URL + reverse("unsubscribe", args=[_signer().sign(f"{user_id}.{scope}")])


def read_unsubscribe_key(key: str) -> tuple[User, list[NoticeKind]]:
    """Returns whose link this is, and the kinds whose mail it stops. Raises Http404 for a bad one."""
    try:
        user_id, _, scope = _signer().unsign(key).partition(".")
        user = User.objects.get(pk=user_id, is_active=True)
    except (signing.BadSignature, User.DoesNotExist):
        raise Http404 from None
    if scope != DIGEST:
        return user, [each for each in NOTICE_KINDS if each.name == scope]
    holds_all = choices_of(user.pk).digest_only
    return user, [each for each in listed_kinds() if each.is_news or holds_all]


def _signer() -> signing.Signer:
    return signing.Signer(salt=_SALT, sep=".")
