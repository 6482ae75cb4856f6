"""Notifications, shown at the top of the site's pages and sent by e-mail."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from arena.accounts.models import User
from arena.leagues.access import visible_leagues
from arena.leagues.models import League, Notice, NoticeChoices
from arena.translation.phrases import Phrase
from arena.web.hooks import Hook

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

APPLICANTS_PAGES = "/applications/"
"""The path prefix of applications' pages. Applicants may read notices about them even outside the league."""


@dataclass(frozen=True)
class NoticeKind:
    """A kind of notice, for which each person chooses whether it is mailed."""

    name: str
    """It is stored with notices and choices, so it never changes."""
    label: "StrOrPromise"
    is_news: bool = False
    """It asks for no action. So it can be turned off, and is mailed only in the daily digest."""


NOTICE_KINDS: Hook[NoticeKind] = Hook()
GENERAL = NoticeKind("general", _("Courses, applications, and problems in leagues that you run"))


def notify(
    league: League,
    user_ids: Iterable[int],
    text: Phrase,
    *,
    title: str,
    path: str,
    zone: str = "UTC",
    kind: NoticeKind = GENERAL,
) -> set[int]:
    """Gives each person the text, under a title that links to `path`. A mail's times are in `zone`.

    The phrase's parameter `in_mail`, if it has one, is added to the mail alone. Returns who was told.
    """
    user_ids = set(user_ids)
    if kind.is_news:
        chosen = NoticeChoices.objects.filter(user__in=user_ids)
        user_ids -= {each.user_id for each in chosen if kind.name in each.muted}
    Notice.objects.bulk_create(
        Notice(league=league, user_id=user_id, kind=kind.name, text=text, title=title, path=path, zone=zone)
        for user_id in sorted(user_ids)
    )
    return user_ids


def organiser_ids(league: League) -> list[int]:
    organise = Q(pk__in=league.memberships.filter(is_organiser=True).values("user"))
    organisers = User.objects.filter(organise | Q(is_organiser=True) if league.is_default else organise)
    return list(organisers.filter(is_active=True).values_list("pk", flat=True))


def unread_notices(user: User) -> QuerySet[Notice]:
    may_read = Q(league__in=visible_leagues(user)) | Q(path__startswith=APPLICANTS_PAGES)
    return Notice.objects.filter(may_read, user=user, read=False)


def mark_as_read(user: User, path: str, *, keep_lasting: bool = False) -> None:
    """Dismisses the notices about a page, for someone who has opened it."""
    unread = Notice.objects.filter(user=user, path=path, read=False)
    if keep_lasting:
        unread = unread.filter(lasting=False)
    if unread.exists():  # a write would take SQLite's lock
        unread.update(read=True)
