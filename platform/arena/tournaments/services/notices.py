"""A tournament's log, and the notices that its people get."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.leagues.log import log_act
from arena.leagues.models import Notice
from arena.leagues.notices import NoticeKind, notify, organiser_ids
from arena.tournaments import phrases
from arena.tournaments.models import Entry, Tournament
from arena.tournaments.services.locking import note_change
from arena.translation.phrases import Phrase

TOURNAMENT_NOTICES = NoticeKind("tournament", _("Tournaments that you have entered"))


class Times(NamedTuple):
    start: datetime
    deadline: datetime


def log(
    tournament: Tournament,
    text: Phrase,
    by: User | None = None,
    round_number: int = 0,
    bot: Bot | None = None,
) -> None:
    about, link = (bot.owner, bot.get_absolute_url()) if bot else (None, "")
    page = tournament.get_absolute_url()
    log_act(tournament.league, by, text, about=about, page=page, round_number=round_number, link=link)
    note_change(tournament, logged=True)


def with_date(tournament: Tournament, text: Phrase, date: datetime | None = None) -> Phrase:
    """Puts a series' date and league before a notice's text, since all its dates have the same name."""
    if not tournament.series_id:
        return text
    return phrases.ABOUT_A_DATE(
        date=date or tournament.starts_at,
        league=tournament.league.name,
        text=text,
    )


def notify_owners(
    tournament: Tournament,
    texts: Iterable[tuple[Bot, Phrase]],
    *,
    lasting: bool = False,
    date: datetime | None = None,
) -> None:
    """Notifies each bot's owners of its text, without duplicates. A lasting notice stays until it is read."""
    owned = [(bot, text) for bot, text in texts if bot.owner_id]
    teammates = defaultdict(set)
    teams = Bot.objects.filter(pk__in=[bot.pk for bot, _text in owned], teammates__isnull=False)
    for bot_id, user in teams.values_list("pk", "teammates"):
        teammates[bot_id].add(user)
    told = {(user, repr(text)): text for bot, text in owned for user in {bot.owner_id} | teammates[bot.pk]}
    about = _subject(tournament) | {"league_id": tournament.league_id, "lasting": lasting}
    Notice.objects.bulk_create(
        Notice(user_id=user, kind=TOURNAMENT_NOTICES.name, text=with_date(tournament, text, date), **about)
        for (user, _key), text in told.items()
    )


def notify_entrants(tournament: Tournament, text: Phrase) -> None:
    """Notifies the owners of entered and waiting bots, and dismisses their earlier notices."""
    dismiss_outdated_notices(tournament)
    notify_owners(tournament, [(bot, text) for bot in _bots_taking_part(tournament)])


def _bots_taking_part(tournament: Tournament) -> list[Bot]:
    entered = tournament.entries.filter(state=Entry.State.ENTERED).select_related("bot")
    bots = [entry.bot for entry in entered]
    for page in tournament.pages.all():
        bots += page.waiting_bots()
    return bots


def extension_text(bot: Bot, until: datetime) -> Phrase:
    return phrases.ENTRY_DEADLINE_MOVED(bot=bot.name, time=until, entry_of=bot.pk)


def withdrawal_text(bot: Bot, name: str) -> Phrase:
    return phrases.ENTRY_WITHDRAWN(bot=name, entry_of=bot.pk)


def dismiss_entry_notices(tournament: Tournament, bots: Iterable[Bot]) -> None:
    """Marks the notices of these bots' extensions and withdrawals as read, when their entries change."""
    ids = [bot.pk for bot in bots]
    about_them = Q(text__parameters__entry_of__in=ids)
    about_them |= Q(text__parameters__text__parameters__entry_of__in=ids)  # as `with_date` wraps it
    if ids:
        tournament.notices.filter(about_them, read=False).update(read=True)


def dismiss_outdated_notices(tournament: Tournament) -> None:
    """Marks the tournament's notices as read, except the lasting ones, because its state has changed."""
    tournament.notices.filter(lasting=False).update(read=True)


def notify_organisers(tournament: Tournament, text: Phrase) -> None:
    organisers = organiser_ids(tournament.league)
    notify(tournament.league, organisers, with_date(tournament, text), **_subject(tournament))


def times_of(tournament: Tournament) -> Times:
    vars(tournament).pop("last_extension", None)  # it is cached, and an entry may have gone since
    return Times(tournament.expected_start, tournament.deadline)


def report_edit(tournament: Tournament, by: User, before: Times) -> None:
    """Logs a change of the settings, and tells the entrants if the start or the deadline has moved."""
    tournament.notices.update(title=tournament.name)
    now = times_of(tournament)
    if now == before:
        log(tournament, phrases.TOURNAMENT_SETTINGS_CHANGED(), by)
        return
    moved = phrases.START_AND_DEADLINE_MOVED(start=now.start, deadline=now.deadline)
    log(tournament, moved, by)
    if not tournament.is_scheduled:
        return
    extended = dict(tournament.entries.filter(extended_to__gt=now.deadline).values_list("bot", "extended_to"))
    start, texts = phrases.START_MOVED(start=now.start), []
    for bot in _bots_taking_part(tournament):
        if until := extended.get(bot.pk):
            texts += [(bot, start), (bot, extension_text(bot, until))]
        else:
            texts.append((bot, moved))
    dismiss_outdated_notices(tournament)
    notify_owners(tournament, texts, date=before.start)


def _subject(tournament: Tournament) -> dict[str, Any]:
    return {"title": tournament.name, "path": tournament.get_absolute_url(), "zone": tournament.zone}
