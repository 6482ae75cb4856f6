"""The organisers' list of bots, which a series holds for all its dates."""

from collections.abc import Collection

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
