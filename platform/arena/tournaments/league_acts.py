"""What happens to tournaments when a league is archived, copied or deleted, or loses a member or a bot."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.leagues.managing.copying import LeagueCopy
from arena.leagues.models import League
from arena.series.locking import lock_dates, lock_every_series
from arena.tournaments.models import Entry, Tournament
from arena.tournaments.running.advancing import advance_tournament
from arena.tournaments.services.actions import open_entries, withdraw_removed_members_bots
from arena.tournaments.services.copying import copy_tournaments
from arena.web.refusal import Refusal


def require_all_ended(by: User | None, league: League) -> None:
    lock_every_series(league)
    if unfinished := league.tournaments.filter(status__in=Tournament.UNFINISHED).first():
        raise Refusal(
            _("The tournament %(name)s has not ended. Let it end, or cancel it.") % {"name": unfinished}
        )


def lock_tournaments(league: League) -> None:
    lock_every_series(league)
    lock_dates(league.tournaments.all())


def cancel_unfinished(league: League) -> None:
    lock_tournaments(league)  # one that has ended still changes notices, which are deleted next
    league.tournaments.filter(status__in=Tournament.UNFINISHED).update(status=Tournament.Status.CANCELLED)


def copy_coming_tournaments(copy: LeagueCopy) -> None:
    """Copies the tournaments whose shifted dates are in the future, and lists the others as left out."""
    copies, originals = copy_tournaments(copy.by, copy.old, copy.new, copy.shift), copy.old.tournaments
    copy.counterparts.update({each: copies[each.pk] for each in originals.filter(pk__in=copies)})
    series = originals.filter(pk__in=copies, series__isnull=False).values("series")
    others = originals.exclude(pk__in=copies).exclude(status=Tournament.Status.CANCELLED)
    copy.left_out.extend(each.name for each in others.exclude(series__in=series).order_by("starts_at"))


def withdraw_bots(organiser: User, league: League, member: User) -> None:
    withdraw_removed_members_bots(organiser, list(_bots_without_a_team(league, member)))


def effects_of_removal(league: League, member: User) -> Iterator[str]:
    for entry in open_entries(_bots_without_a_team(league, member)).select_related("tournament", "bot"):
        text = _("%(bot)s is withdrawn from the tournament %(name)s.")
        yield text % {"bot": entry.name, "name": entry.tournament.name}


def _bots_without_a_team(league: League, member: User) -> QuerySet[Bot]:
    return league.bots.filter(owner=member, teammates=None)


def advance_tournaments_of(bot: Bot) -> None:
    for entry in bot.entries.filter(tournament__status__in=Tournament.LIVE):
        advance_tournament(entry.tournament)


def effects_of_disqualification(bot: Bot) -> Iterator[str]:
    entries = bot.entries.filter(tournament__status__in=Tournament.UNFINISHED)
    for entry in entries.select_related("tournament"):
        if entry.tournament.is_scheduled:
            text = _("It is left out of the tournament %(name)s, unless you reinstate it before the start.")
        else:
            text = _("It is out of the tournament %(name)s for good, even if you reinstate it.")
        yield text % {"name": entry.tournament.name}


def may_yet_play(version: Version) -> bool:
    return Entry.objects.filter(bot=version.bot_id, tournament__status__in=Tournament.UNFINISHED).exists()
