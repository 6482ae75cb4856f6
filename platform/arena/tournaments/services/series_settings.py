"""Carries an edit of one tournament, with its list of bots, to the other dates of its series."""

from collections.abc import Collection, Mapping
from typing import Any

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.series.editing import Edit, spread_edit, take_edit
from arena.series.models import Series
from arena.series.scheduling import schedule_next
from arena.tournaments.models import Tournament
from arena.tournaments.services.entries import reopen_entries
from arena.tournaments.services.notices import report_edit, times_of
from arena.tournaments.services.series import change_list, enter_listed
from arena.tournaments.services.skip_notices import update_skip_notices


def edit_series(
    series: Series, edited: Tournament, edit: Edit, added: Collection[Bot], removed: Collection[Bot]
) -> None:
    """Brings a locked series and its other dates into line with a date that has been edited and saved."""
    old_list, old_entry = list(series.bots.all()), series.settings["entry"]
    to_move = take_edit(series, edited, edit)
    if series.settings["entry"] != old_entry:
        is_listed = edited.entry == Tournament.Admission.LIST
        series.bots.set(edited.entries.values_list("bot", flat=True) if is_listed else [])
    for date, changes in spread_edit(series, edited, edit.by, to_move):
        _follow(series, date, changes, edit.by, old_list)
    if not edit.this_date_only:
        change_list(edited, added=added, removed=removed)
    schedule_next(series.pk)
    update_skip_notices(series)


def _follow(
    series: Series, date: Tournament, changes: Mapping[str, Any], by: User, old_list: list[Bot]
) -> None:
    before = times_of(date)
    if "entry" in changes and date.entry == Tournament.Admission.LIST:
        date.entries.filter(bot__in=old_list).delete()
    for name, value in changes.items():
        setattr(date, name, value)
    date.edits += 1
    reopen_entries(date)
    date.save()
    if changes.get("entry") == Tournament.Admission.LIST:
        enter_listed(date, list(series.bots.order_by("pk")))
    report_edit(date, by, before)
