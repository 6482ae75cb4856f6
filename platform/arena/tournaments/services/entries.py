"""Entering a tournament, before its start."""

import contextlib
from collections.abc import Iterator, Sequence
from datetime import datetime

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.bots.access import require_owner
from arena.bots.models import Bot, Version
from arena.ladder.selectors import leaderboard
from arena.leagues.locking import lock_league
from arena.series.scheduling import schedule_next
from arena.tournaments import phrases
from arena.tournaments.models import Entry, Marks, Tournament
from arena.tournaments.services.locking import lock, lock_as_organiser, note_change
from arena.tournaments.services.notices import (
    dismiss_entry_notices,
    extension_text,
    log,
    notify_entrants,
    notify_owners,
    times_of,
)
from arena.tournaments.services.series import change_list, note_entered
from arena.tournaments.services.skip_notices import update_skip_notices
from arena.web.refusal import Refusal
from arena.web.times import instant
from tablic.tournament.plan import MAX_ENTRANTS


def require_scheduled(tournament: Tournament) -> None:
    if not tournament.is_scheduled:
        raise Refusal(gettext("That can be done only before the tournament starts."))


def takes_sign_ups(tournament: Tournament) -> bool:
    is_open = tournament.is_scheduled and timezone.now() < tournament.deadline
    return is_open and tournament.entry == Tournament.Admission.SIGN_UP


def entry_of(tournament: Tournament, bot_id: int) -> Entry:
    entry = tournament.entries.filter(bot=bot_id).select_related("bot__league").first()
    if entry is None:
        raise Refusal(gettext("That bot is not in this tournament."), "bot")
    return entry


@transaction.atomic
def enter(user: User, tournament: Tournament, bot: Bot) -> Entry:
    """Enters a bot. Its owners may until the deadline, and an organiser until the start."""
    lock_league(tournament.league_id)  # under which teams change and bots are retired
    tournament = lock(tournament.pk)
    bot.refresh_from_db()
    organising = tournament.league.is_organised_by(user)
    if not (organising or bot.is_owned_by(user)):
        raise PermissionDenied(gettext("Only its owners and the organisers can enter a bot."))
    require_scheduled(tournament)
    require_new(tournament, bot)
    if not organising:
        require_own_place(tournament, bot)
        for page in tournament.pages.all():
            page.require_admitted(user)
    add_entries(tournament, [bot], "bot")
    if organising:
        change_list(tournament, added=[bot])
        log(tournament, phrases.BOT_ENTERED(bot=bot.name), user, bot=bot)
    return entry_of(tournament, bot.pk)


def require_new(tournament: Tournament, bot: Bot) -> None:
    if tournament.entries.filter(bot=bot).exists():
        raise Refusal(gettext("%(bot)s has been entered already.") % {"bot": bot}, "bot")


def require_own_place(tournament: Tournament, bot: Bot) -> None:
    if tournament.entry != Tournament.Admission.SIGN_UP:
        raise Refusal(gettext("This tournament takes no sign-ups."))
    if not takes_sign_ups(tournament):
        raise Refusal(gettext("The deadline has passed. An organiser can still enter your bot."))
    people = [bot.owner_id, *bot.teammates.values_list("pk", flat=True)]
    theirs = Bot.objects.filter(Q(owner__in=people) | Q(teammates__in=people)).exclude(pk=bot.pk)
    taken = tournament.entries.filter(bot__in=theirs).count()
    for page in tournament.pages.filter(needs_approval=True):  # an approval passes every limit
        taken += page.waiting_bots().filter(pk__in=theirs).count()
    if taken >= tournament.entries_each:
        message = gettext("Entries are limited to %(most)s for each person or team. Withdraw one first.")
        raise Refusal(message % {"most": tournament.entries_each}, "bot")


def require_fit(tournament: Tournament, bot: Bot, field: str) -> None:
    if bot.league_id != tournament.league_id:
        raise Refusal(gettext("%(bot)s is in another league.") % {"bot": bot}, field)
    if bot.retired or bot.disqualified:
        raise Refusal(gettext("%(bot)s is retired or disqualified.") % {"bot": bot}, field)


def add_entries(tournament: Tournament, bots: Sequence[Bot], field: str) -> None:
    for bot in bots:
        require_fit(tournament, bot, field)
    if tournament.entries.count() + len(bots) > MAX_ENTRANTS:
        raise Refusal(gettext("A tournament takes %(most)s bots at most.") % {"most": MAX_ENTRANTS}, field)
    Entry.objects.bulk_create(Entry(tournament=tournament, bot=bot) for bot in bots)
    note_entered(tournament, bots)
    note_change(tournament)


def remove_entries(tournament: Tournament, bots: Sequence[Bot]) -> None:
    """Takes these bots out before the start. An approval ends with its entry, but being a guest does not."""
    leaving = tournament.entries.filter(bot__in=bots)
    for bot_id, *marks in leaving.values_list("bot", *Marks._fields):
        tournament.withdrawn_marks[str(bot_id)] = marks
    tournament.save(update_fields=["withdrawn_marks"])
    leaving.delete()
    for page in tournament.pages.all():
        page.dismiss_answers(bots)
    dismiss_entry_notices(tournament, bots)
    note_change(tournament)


def save_entries(entries: Sequence[Entry], fields: Sequence[str]) -> None:
    # `bulk_update` spends several times as long on building its SQL, with the write lock held.
    Entry.objects.bulk_create(entries, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def close_entries(tournament: Tournament) -> None:
    """Closes the entries at the deadline, and enters the top of the leaderboard if that is who plays."""
    if tournament.entry == Tournament.Admission.TOP:
        best = leaderboard(tournament.league).exclude(version__bot__created_at__gt=tournament.deadline)
        best = best.exclude(games=0)  # such a rating is only its predecessor's
        if not tournament.house_bots:
            best = best.exclude(version__bot__owner=None)
        entered = set(tournament.entries.values_list("bot", flat=True))
        rows = best.values_list("version__bot", "version")[: tournament.top]
        new: dict[int, int | None] = {bot: version for bot, version in rows if bot not in entered}
        # The version that has earned the place plays, but an upgrade must not bring in a stronger house bot.
        for bot in Bot.objects.filter(pk__in=new, owner=None):
            new[bot.pk] = bot.version_id_for(tournament.created_at) or new[bot.pk]
        Entry.objects.bulk_create(
            Entry(tournament=tournament, bot_id=bot, pinned_id=new[bot], automatic=True)
            for bot in list(new)[: MAX_ENTRANTS - len(entered)]
        )
        note_entered(tournament, Bot.objects.filter(entries__tournament=tournament, pk__in=new))
    tournament.entries_closed = True
    tournament.save(update_fields=["entries_closed"])
    note_change(tournament)


def reopen_entries(tournament: Tournament) -> None:
    """Reopens an edited tournament's entries, until its deadline next closes them. The caller saves it."""
    if tournament.entries_closed and tournament.deadline > timezone.now():
        tournament.entries.filter(automatic=True).delete()
    tournament.entries_closed = False


@transaction.atomic
def pin(user: User, tournament: Tournament, bot_id: int, number: int | None) -> None:
    """Chooses the version that plays. With no number, the latest does."""
    tournament = lock(tournament.pk)
    entry = entry_of(tournament, bot_id)
    require_owner(user, entry.bot)
    require_scheduled(tournament)
    if timezone.now() >= entry.deadline:
        raise Refusal(gettext("The deadline has passed, so the version stays as it is."))
    usable = entry.bot.versions.exclude(status=Version.Status.REJECTED)
    entry.pinned = usable.filter(number=number or 0).first()
    if number is not None and entry.pinned is None:
        message = gettext("%(bot)s has no version %(number)s that can play.")
        raise Refusal(message % {"bot": entry.bot, "number": number}, "pinned_version")
    entry.save(update_fields=["pinned"])
    note_change(tournament)


@transaction.atomic
def extend(user: User, tournament: Tournament, bot_id: int, until: datetime) -> None:
    """Gives one entrant a later deadline. If that is after the start, the start waits."""
    tournament = lock_as_organiser(user, tournament)
    require_scheduled(tournament)
    entry, until = entry_of(tournament, bot_id), instant(until, tournament.zone, "deadline")
    if until < tournament.deadline:
        raise Refusal(gettext("An extension can't end before the common deadline."), "deadline")
    if until == entry.extended_to:
        return
    entry.extended_to = until
    with announcing_a_new_start(tournament):
        entry.save(update_fields=["extended_to"])
    dismiss_entry_notices(tournament, [entry.bot])
    text = extension_text(entry.bot, until)
    log(tournament, text, user, bot=entry.bot)
    notify_owners(tournament, [(entry.bot, text)])


@contextlib.contextmanager
def announcing_a_new_start(tournament: Tournament) -> Iterator[None]:
    """Tells the entrants and their calendars if a change of extended deadlines moves the start."""
    before = times_of(tournament).start
    yield
    if (start := times_of(tournament).start) != before:
        tournament.edits += 1
        tournament.save(update_fields=["edits"])
        text = phrases.START_MOVED(start=start)
        log(tournament, text)
        notify_entrants(tournament, text)
        if tournament.series:  # another date may now be the next
            schedule_next(tournament.series.pk)
            update_skip_notices(tournament.series)
