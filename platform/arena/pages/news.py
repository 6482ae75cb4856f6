"""What has changed for a person since their last visit to the front page."""

import contextlib
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import Error, transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.ladder.models import Rating
from arena.matches.models import Match, Participant
from arena.pages.models import Visit
from arena.tournaments.access import visible_tournaments
from arena.tournaments.models import Tournament

PAUSE_BETWEEN_VISITS = timedelta(minutes=30)
_NOTED_EVERY = timedelta(minutes=1)
_NOTABLE_ELO = 10

Ranks = dict[str, list[int]]


class News(NamedTuple):
    text: str
    path: str
    bot_id: int | None = None


def note_visit(user: User, bots: Sequence[Bot]) -> Visit:
    """Records and returns the person's visit. A reload is part of the same visit, and keeps its news."""
    now = timezone.now()
    visit = Visit.objects.filter(user=user).first()
    if visit and abs(now - visit.seen_at) < _NOTED_EVERY:
        return visit
    if visit is None:
        visit = Visit(user=user)
    elif now - visit.seen_at > PAUSE_BETWEEN_VISITS:
        visit.earlier_at, visit.earlier_ranks = visit.seen_at, visit.ranks
    visit.seen_at, visit.ranks = now, _ranks(user, bots)
    with contextlib.suppress(Error), transaction.atomic():  # the page can be read while the disk is full
        visit.save()
    return visit


def _ranks(user: User, bots: Sequence[Bot]) -> Ranks:
    shown = [bot.pk for bot in bots if bot.league.shows_ratings_to(user)]
    rows = Rating.objects.filter(version__bot__in=shown, rank__isnull=False)
    return {
        str(bot): [rank or 0, round(elo)]
        for bot, rank, elo in rows.values_list("version__bot", "rank", "elo")
    }


def news_for(user: User, bots: Sequence[Bot], visit: Visit) -> list[News]:
    if visit.earlier_at is None:
        return []
    return [
        *_ended_tournaments(user, bots, visit.earlier_at),
        *_rejections(bots, visit.earlier_at),
        *_moves(bots, visit.earlier_ranks, _ranks(user, bots)),
        *_matches(bots, visit.earlier_at),
    ]


def _ended_tournaments(user: User, bots: Sequence[Bot], since: datetime) -> Iterator[News]:
    ended = visible_tournaments(user).filter(status=Tournament.Status.FINISHED, ended_at__gt=since)
    for tournament in ended.filter(entries__bot__in=bots).distinct()[:3]:
        yield News(_("%(name)s has been played.") % {"name": tournament.name}, tournament.get_absolute_url())


def _rejections(bots: Sequence[Bot], since: datetime) -> Iterator[News]:
    rejected = Version.objects.filter(
        bot__in=bots, status=Version.Status.REJECTED, checks__ended_at__gt=since
    )
    for version in rejected.select_related("bot").distinct().order_by("-pk")[:3]:
        text = _("Version %(number)s of %(bot)s was rejected.") % {
            "number": version.number,
            "bot": version.bot,
        }
        yield News(text, version.bot.get_absolute_url(), version.bot_id)


def _moves(bots: Sequence[Bot], before: Ranks, now: Ranks) -> Iterator[News]:
    for bot in (each for each in bots if str(each.pk) in now):
        rank, elo = now[str(bot.pk)]
        old_rank, old_elo = before.get(str(bot.pk), (None, elo))
        if old_rank is None:
            text = _("%(bot)s entered the leaderboard at rank %(rank)s.")
        elif rank < old_rank:
            text = _("%(bot)s rose from rank %(old_rank)s to %(rank)s.")
        elif rank > old_rank:
            text = _("%(bot)s fell from rank %(old_rank)s to %(rank)s.")
        elif abs(elo - old_elo) >= _NOTABLE_ELO:
            text = _("The rating of %(bot)s went from %(old_elo)s to %(elo)s.")
        else:
            continue
        values = {"bot": bot, "rank": rank, "old_rank": old_rank, "elo": elo, "old_elo": old_elo}
        yield News(text % values, bot.get_absolute_url(), bot.pk)


def _matches(bots: Sequence[Bot], since: datetime) -> Iterator[News]:
    played = Q(match__ended_at__gt=since, match__status=Match.Status.FINISHED, match__hidden=False)
    seats = Participant.objects.filter(played, bot__in=bots)
    if count := seats.values("match").distinct().count():
        text = ngettext("Your bots played %(count)s match.", "Your bots played %(count)s matches.", count)
        yield News(text % {"count": count}, reverse("my-bots"))
