"""What entries share across a series' dates: the organisers' list, guest marks and categories."""

from collections.abc import Collection
from typing import NamedTuple

from arena.bots.models import Bot
from arena.tournaments.models import Entry, Marks, Tournament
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
        rows = earlier.order_by("tournament__date_number").values_list("bot", *Marks._fields)
        last = {str(bot_id): marks for bot_id, *marks in rows}
    last |= date.withdrawn_marks
    for bot in bots:
        if any(marks := Marks(*last.get(str(bot.pk), ()))):
            date.entries.filter(bot=bot).update(**marks._asdict())


class MarksChange(NamedTuple):
    """What someone has done to an entry's guest mark and categories."""

    by_organiser: bool
    is_guest: bool | None
    """None if it stays as it is."""
    added: set[str]
    removed: set[str]

    def applied_to(self, marks: Marks, date: Tournament) -> Marks:
        """Returns a date's marks after the change. Owners can't undo what only its organisers give."""
        held, chosen, removed = set(marks.categories), set(marks.chosen_categories), self.removed
        if self.by_organiser:
            chosen -= self.added
        else:
            removed = removed - (set(date.given_categories) - chosen)
            chosen |= self.added - held
        is_guest = marks.is_guest if self.is_guest is None else self.is_guest
        return Marks(is_guest, sorted((held | self.added) - removed), sorted(chosen - removed))


def change_marks(entry: Entry, change: MarksChange) -> None:
    """Saves the change, and repeats it on the series' later dates that have the bot already.

    It stops at a date that has started with the bot, since the dates after that follow from that one.
    """
    here, key = entry.tournament, str(entry.bot_id)
    _save_marks(entry, change)
    if not here.series:
        return
    for date in here.series.tournaments.filter(date_number__gt=here.date_number).order_by("date_number"):
        later = date.entries.filter(bot=entry.bot_id).first()
        if later and date.started_at:
            break
        if later:
            _save_marks(later, change)
            note_change(date)
        elif key in date.withdrawn_marks:
            date.withdrawn_marks[key] = change.applied_to(Marks(*date.withdrawn_marks[key]), date)
            date.save(update_fields=["withdrawn_marks"])


def _save_marks(entry: Entry, change: MarksChange) -> None:
    entry.is_guest, entry.categories, entry.chosen_categories = change.applied_to(
        entry.marks, entry.tournament
    )
    entry.save(update_fields=Marks._fields)
