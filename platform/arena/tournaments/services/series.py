"""What entries share across a series' dates: the organisers' list, guest marks and categories."""

from collections.abc import Collection
from typing import Any

from arena.bots.models import Bot
from arena.tournaments.models import Entry, Tournament
from arena.tournaments.selectors.series import open_dates
from arena.tournaments.services.locking import note_change
from arena.tournaments.services.notices import dismiss_entry_notices
from tablic.tournament.plan import MAX_ENTRANTS


def change_list(
    tournament: Tournament, *, added: Collection[Bot] = (), removed: Collection[Bot] = ()
) -> None:
    """Applies a change of one date's list of bots to its series, and to the other dates that have a row."""
    series = tournament.series
    if not (series and series.settings["entry"] == tournament.entry == Tournament.Admission.LIST):
        return
    series.bots.add(*added)
    series.bots.remove(*removed)
    for date in open_dates(series).filter(entry=Tournament.Admission.LIST).exclude(pk=tournament.pk):
        date.entries.filter(bot__in=removed).delete()
        enter_listed(date, added)
        note_change(date)


def enter_listed(date: Tournament, bots: Collection[Bot]) -> None:
    """Enters those of the bots that can play and are not yet in, as far as there is room."""
    entered = set(date.entries.values_list("bot", flat=True))
    new = [bot for bot in bots if not (bot.retired or bot.disqualified or bot.pk in entered)]
    new = new[: MAX_ENTRANTS - len(entered)]
    Entry.objects.bulk_create(Entry(tournament=date, bot=bot) for bot in new)
    note_entered(date, new)


def note_entered(tournament: Tournament, bots: Collection[Bot]) -> None:
    """Follows up new entries: approves their applications, and dismisses the notices of their withdrawal."""
    for page in tournament.pages.all():
        page.note_entered(bots)
    dismiss_entry_notices(tournament, bots)
    _carry_over(tournament, bots)


def _carry_over(date: Tournament, bots: Collection[Bot]) -> None:
    """Starts new entries with the categories of the bots' last ones, here or in the series.

    A guest stays one, or its owners could undo that by withdrawing it and entering again.
    """
    last = {}
    if date.series_id:
        earlier = Entry.objects.filter(
            tournament__series=date.series_id, tournament__date_number__lt=date.date_number, bot__in=bots
        )
        rows = earlier.order_by("tournament__date_number").values_list("bot", "is_guest", "categories")
        last = {str(bot_id): marks for bot_id, *marks in rows}
    last |= date.withdrawn_marks
    for bot in bots:
        is_guest, categories = last.get(str(bot.pk), (False, []))
        if is_guest or categories:
            date.entries.filter(bot=bot).update(is_guest=is_guest, categories=categories)


def change_later_marks(entry: Entry, *, was_guest: bool, old_categories: Collection[str]) -> None:
    """Repeats a change of a guest mark or of categories on the series' later dates that have the bot already.

    It stops at a date that has started with the bot, since the dates after that follow from that one.
    """
    here, key = entry.tournament, str(entry.bot_id)
    if not here.series:
        return
    added, removed = set(entry.categories) - set(old_categories), set(old_categories) - set(entry.categories)

    def changed(is_guest: bool, categories: list[str]) -> list[Any]:
        is_switched = entry.is_guest != was_guest
        return [entry.is_guest if is_switched else is_guest, sorted(set(categories) - removed | added)]

    for date in here.series.tournaments.filter(date_number__gt=here.date_number).order_by("date_number"):
        later = date.entries.filter(bot=entry.bot_id).first()
        if later and date.started_at:
            break
        if later:
            later.is_guest, later.categories = changed(later.is_guest, later.categories)
            later.save(update_fields=["is_guest", "categories"])
            note_change(date)
        elif key in date.withdrawn_marks:
            date.withdrawn_marks[key] = changed(*date.withdrawn_marks[key])
            date.save(update_fields=["withdrawn_marks"])
