"""Carries an edit of one date to its series, and from there to the other dates.

A series holds the settings. A date's tournament has a copy of them, which is the record of how it was played.
Until its start that copy follows the series, except in the settings that were changed for that date alone.
"""

from collections.abc import Collection
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.tournaments.models import SHARED_SETTINGS, Series, Tournament
from arena.tournaments.running.ending import call_off_dates, restore
from arena.tournaments.selectors.series import coming_dates, open_dates
from arena.tournaments.services.entries import reopen_entries
from arena.tournaments.services.notices import report_edit, times_of
from arena.tournaments.services.series import (
    change_list,
    enter_listed,
    schedule_date,
    schedule_next,
    usual_time_fields,
)
from arena.tournaments.services.skip_notices import SERIES_ENDED, update_skip_notices
from arena.web.refusal import Refusal
from arena.web.times import local_time

_SET_TOGETHER = ({"format", "cycles", "rounds", "playoff", "third_place"}, {"entry", "top"})
"""Each of these makes sense only with the others, so a date takes all of them from the series or none."""


class Edit(NamedTuple):
    """What an organiser did to one date."""

    by: User
    settings: Collection[str]
    added: Collection[Bot]
    removed: Collection[Bot]
    this_date_only: bool
    later_dates_too: bool


def start_series(tournament: Tournament) -> None:
    """Makes a series whose first date is this tournament."""
    series = Series(league=tournament.league, edits=1)
    series.shared_settings = tournament.shared_settings
    _count_from(series, tournament, 1)
    series.save()
    tournament.series, tournament.date_number = series, 1
    tournament.save(update_fields=["series", "date_number"])
    change_list(tournament, added=list(Bot.objects.filter(entries__tournament=tournament)))
    for page in tournament.pages.all():
        page.copy_to_series(series)


def edit_series(series: Series, edited: Tournament, edit: Edit) -> None:
    """Brings a locked series and its other dates into line with a date that has been edited and saved."""
    is_last = edited.repeat == Tournament.Repeat.NEVER
    repeats_otherwise = edited.zone != series.zone or not (is_last or edited.repeat == series.repeat)
    if edit.this_date_only and (repeats_otherwise or is_last != bool(series.ended_at)):
        message = gettext("The time zone and the repetition belong to the series, not to one date.")
        raise Refusal(message, "this_date_only")
    unmoved: set[int] = set()
    if not is_last and (edit.later_dates_too or repeats_otherwise):
        unmoved = _move_later_dates(series, edited)
    old_list = _set_settings(series, edited, edit)
    series.edits += 1
    if is_last and not series.ended_at:
        _end_with(series, edited, edit.by)
    elif series.ended_at and not is_last:
        _resume(series, edit.by)
    series.save()
    for date in open_dates(series).exclude(pk=edited.pk):
        _follow(series, date, edited, edit.by, old_list=old_list, is_moved=date.pk in unmoved)
    if not edit.this_date_only:
        change_list(edited, added=edit.added, removed=edit.removed)
    schedule_next(series.pk)
    update_skip_notices(series)


def _end_with(series: Series, last: Tournament, by: User) -> None:
    for date in coming_dates(series):
        if date.starts_at < last.starts_at and not date.tournament:
            schedule_date(series, date.number)  # an ended series has only the dates that have a tournament
    series.ended_at = timezone.now()
    call_off_dates(series.tournaments.filter(starts_at__gt=last.starts_at), by)


def _resume(series: Series, by: User) -> None:
    series.ended_at = None
    for date in open_dates(series):
        if date.why_cancelled == SERIES_ENDED:
            restore(date, by)


def _count_from(series: Series, date: Tournament, number: int) -> None:
    times = [date.starts_at, date.deadline, *date.later_round_times]
    series.first_times = [local_time(each, date.zone).isoformat() for each in times]
    series.first_number, series.repeat, series.zone = number, date.repeat, date.zone


def _move_later_dates(series: Series, edited: Tournament) -> set[int]:
    """Counts the later dates from this one. Returns the ids of those that have a tournament to move."""
    for date in coming_dates(series):
        if date.number < edited.date_number and not date.tournament:
            schedule_date(series, date.number)  # which keeps it where it is
    unmoved = {
        date.pk
        for date in open_dates(series).filter(date_number__gt=edited.date_number)
        if all(getattr(date, name) == at for name, at in usual_time_fields(series, date.date_number).items())
    }
    _count_from(series, edited, edited.date_number)
    return unmoved


def _set_settings(series: Series, edited: Tournament, edit: Edit) -> list[Bot]:
    """Gives the edited settings to the series, or marks them as the date's own. Returns the list it had."""
    old_list, old_entry = list(series.bots.all()), series.settings["entry"]
    own, values = set(edited.own_settings), edited.shared_settings
    for name in set(edit.settings) & set(SHARED_SETTINGS):
        group = next((each for each in _SET_TOGETHER if name in each), {name})
        if not edit.this_date_only:
            series.shared_settings |= {each: values[each] for each in group}
        differs = any(series.shared_settings[each] != values[each] for each in group)
        own = own | group if differs else own - group
    edited.own_settings = sorted(own)
    edited.save(update_fields=["own_settings"])
    if series.settings["entry"] != old_entry:
        is_listed = edited.entry == Tournament.Admission.LIST
        series.bots.set(edited.entries.values_list("bot", flat=True) if is_listed else [])
    return old_list


def _follow(
    series: Series, date: Tournament, edited: Tournament, by: User, *, old_list: list[Bot], is_moved: bool
) -> None:
    due = {name: value for name, value in series.shared_settings.items() if name not in date.own_settings}
    due |= {"repeat": edited.repeat, "zone": edited.zone}
    if is_moved:
        due |= usual_time_fields(series, date.date_number)
    changes = {name: value for name, value in due.items() if getattr(date, name) != value}
    if not changes:
        return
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
