"""Announcements, and who is told of them."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.contests import phrases
from arena.contests.editing import lock_page
from arena.contests.models import MAX_ANNOUNCEMENT_LENGTH, MAX_TITLE_LENGTH, Announcement, Page
from arena.leagues.events import Event, EventKind, emit, retract_events, revise_event
from arena.leagues.log import log_act
from arena.leagues.notices import NoticeKind
from arena.translation.phrases import PLAIN_TEXT
from arena.web.markup import plain_excerpt, tidy_markdown
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name

MAX_ANNOUNCEMENTS_PER_DAY = 20
ANNOUNCEMENT_NOTICES = NoticeKind("announcement", gettext_lazy("Announcements"))
ANNOUNCED = EventKind("announcement", gettext_lazy("An announcement"), ANNOUNCEMENT_NOTICES)

_EXCERPT_LENGTH = 500


@transaction.atomic
def announce(by: User, page: Page, title: str, text: str) -> Announcement:
    page = lock_page(page)
    if (
        page.announcements.filter(created_at__gt=timezone.now() - timedelta(days=1)).count()
        >= MAX_ANNOUNCEMENTS_PER_DAY
    ):
        raise TooMany(
            _("A contest may make %(most)s announcements a day.") % {"most": MAX_ANNOUNCEMENTS_PER_DAY}
        )
    made = page.announcements.create(**_cleaned(title, text))
    emit(_event(made), _audience(page) - {by.pk})
    log_act(page.league, by, phrases.ANNOUNCED(title=made.title))
    return made


@transaction.atomic
def correct(announcement: Announcement, title: str, text: str) -> None:
    """Changes an announcement, also in mail and messages that have not yet left. Nobody is told again."""
    announcement = _lock(announcement)
    fields = _cleaned(title, text)
    if fields != {"title": announcement.title, "text": announcement.text}:
        Announcement.objects.filter(pk=announcement.pk).update(**fields, edited_at=timezone.now())
        announcement.refresh_from_db()
        revise_event(_event(announcement))


@transaction.atomic
def retract(by: User, announcement: Announcement) -> None:
    announcement = _lock(announcement)
    league, path = announcement.page.league, announcement.get_absolute_url()
    announcement.delete()
    log_act(league, by, phrases.ANNOUNCEMENT_DELETED(title=announcement.title))
    retract_events(league, path)


def _lock(announcement: Announcement) -> Announcement:
    """Locks an announcement's contest, and reads it again."""
    return get_object_or_404(lock_page(announcement.page).announcements, pk=announcement.pk)


def _cleaned(title: str, text: str) -> dict[str, str]:
    try:
        title = tidy_name(title, MAX_TITLE_LENGTH)
    except Refusal:
        message = _("A title is 1 to %(longest)s visible characters.")
        raise Refusal(message % {"longest": MAX_TITLE_LENGTH}, "title") from None
    return {"title": title, "text": tidy_markdown(text, MAX_ANNOUNCEMENT_LENGTH, "text")}


def _event(announcement: Announcement) -> Event:
    page, text = announcement.page, announcement.text
    return Event(
        kind=ANNOUNCED,
        league=page.league,
        title=page.name,
        path=announcement.get_absolute_url(),
        text=phrases.ANNOUNCEMENT(title=announcement.title, in_mail=text),
        details=[PLAIN_TEXT(text=plain_excerpt(text, _EXCERPT_LENGTH))] if text else [],
        data={"announcement": announcement.pk},
    )


def _audience(page: Page) -> set[int]:
    """Finds who is notified: the league's members or, in a contest of bots, the owners of entries and
    applicants.
    """
    members = page.league.memberships.filter(user__is_active=True)
    if page.contest.takes_bots:
        bots = Bot.objects.filter(Q(pk__in=page.contest.entered_bots()) | Q(pk__in=page.waiting_bots()))
        members = members.filter(Q(user__in=bots.values("owner")) | Q(user__in=bots.values("teammates")))
    return set(members.values_list("user", flat=True))
