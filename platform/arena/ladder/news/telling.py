"""Searches the latest fit for news, and tells it."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from arena.bots.ownership import bots_by_author
from arena.jobs.steps import Moment
from arena.ladder import phrases, selectors
from arena.ladder.models import FirmRecord, Ladder, Lead
from arena.ladder.news.board import Row, rows_of
from arena.ladder.news.lead import QUIET_TIME, Change, follow_lead
from arena.ladder.news.versions import note_firm_versions, note_overtakings
from arena.leagues.events import Event, EventKind, emit
from arena.leagues.models import League
from arena.leagues.notices import NoticeKind, notify
from arena.translation.phrases import Phrase

FIRM = NoticeKind("rating", _("A new version's rating is firm"), is_news=True)
OVERTAKEN = NoticeKind("overtaken", _("Someone has overtaken your bot"), is_news=True)
LEADING = NoticeKind("lead", _("Your bot has taken the lead"), is_news=True)
LEADER_CHANGED = EventKind("leader.changed", _("A new leader"))

PAUSE = timedelta(seconds=20)
_PAUSE_FOR_EACH_ROW = timedelta(milliseconds=10)


def ladders_with_news(now: Moment) -> QuerySet[Ladder]:
    """Finds the ladders with an unread fit. A hidden leaderboard's news waits until it is shown."""
    shown = Ladder.objects.filter(league__leaderboard_hidden=False, league__archived_at=None)
    unread = shown.filter(news_revision__lt=F("fitted_revision")).select_related("league")
    return unread.exclude(next_news_at__gt=now)


def tell_news(ladder: Ladder) -> None:
    league, now = ladder.league, timezone.now()
    board = rows_of(selectors.leaderboard(league))
    records = {each.bot_id: each for each in FirmRecord.objects.filter(league=league)}
    unread = ladders_with_news(now).filter(pk=ladder.pk).values("pk")
    with transaction.atomic():
        claim = Ladder.objects.filter(pk__in=unread, news_revision=ladder.news_revision)
        pause = PAUSE + _PAUSE_FOR_EACH_ROW * len(board)
        if claim.update(news_revision=ladder.fitted_revision, next_news_at=now + pause) and board:
            _tell(league, board, records, now)


def _tell(league: League, board: list[Row], records: dict[int, FirmRecord], now: datetime) -> None:
    firm = [row for row in board if not row.is_provisional]
    newly_firm = note_firm_versions(league.pk, firm, records, now)
    lead = Lead.objects.select_related("version").get_or_create(league=league)[0]
    earlier_leader = lead.version and lead.version.bot_id
    change, first = follow_lead(lead, board, records, now), board[0]
    if change and earlier_leader:
        _dismiss(league, LEADING, reverse("bot", args=[earlier_leader]))
    if not lead.is_told and lead.version_id == first.version and first.bot in records:
        leads = phrases.YOU_LEAD(league=league.name)
        if first in newly_firm:  # one notice says both
            both = phrases.FIRM_AND_LEADING(firm=newly_firm.pop(first), lead=leads)
            _notify(league, first, (LEADING, both), (FIRM, both["parameters"]["firm"]))
            lead.is_told = True
        elif change is Change.CAUSED or now - records[first.bot].told_at >= QUIET_TIME:
            _notify(league, first, (LEADING, leads))
            FirmRecord.objects.filter(bot=first.bot).update(told_at=now)
            lead.is_told = True
    lead.save()
    for row, text in newly_firm.items():
        _notify(league, row, (FIRM, text))
    for row, rival in note_overtakings(firm, records, now):
        text = phrases.OVERTAKEN(rival=rival.name, theirs=round(rival.elo), elo=round(row.elo))
        others = set(bots_by_author([rival.bot]))
        _notify(league, row, (OVERTAKEN, text), path=reverse("versus", args=[row.bot, rival.bot]), but=others)
    if change:
        emit(_leader_event(league, first))


def _notify(
    league: League, row: Row, *texts: tuple[NoticeKind, Phrase], path: str = "", but: Iterable[int] = ()
) -> None:
    """Gives each of a bot's owners the first of the texts whose kind they get."""
    if not row.is_an_authors:
        return
    untold, path = set(bots_by_author([row.bot])) - set(but), path or reverse("bot", args=[row.bot])
    for kind, text in texts:
        _dismiss(league, kind, path)
        untold -= notify(league, untold, text, title=row.name, path=path, kind=kind)


def _dismiss(league: League, kind: NoticeKind, path: str) -> None:
    league.notices.filter(kind=kind.name, path=path, read=False).update(read=True)


def _leader_event(league: League, leader: Row) -> Event:
    return Event(
        kind=LEADER_CHANGED,
        league=league,
        title=league.name,
        path=league.get_absolute_url(),
        text=phrases.NEW_LEADER(bot=leader.name),
        podium=selectors.top_of_the_leaderboard(league),
        data={"bot": leader.bot},
    )
