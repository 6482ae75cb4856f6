"""Carries an edit of one date to its series, and from there to the other dates.

A series holds the settings. A date's row has a copy of them, which is the record of how it was played.
Until its start that copy follows the series, except in the settings that were changed for that date alone.
"""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.contests.models import PageContent
from arena.series.kinds import Row, dates_of
from arena.series.models import Repeat, Repeatable, Series
from arena.series.scheduling import schedule_date
from arena.series.selectors import coming_dates, usual_times
from arena.web.refusal import Refusal
from arena.web.times import local_time


class Edit(NamedTuple):
    """What an organiser did to one date."""

    by: User
    settings: Collection[str]
    this_date_only: bool
    later_dates_too: bool


def start_series(kind: str, first: Repeatable) -> Series:
    """Makes a series with the times and settings of its first date. The caller holds the league's lock."""
    series = Series(league=first.league, kind=kind, edits=1)
    series.shared_settings = first.shared_settings
    _count_from(series, first, 1)
    series.save()
    first.series, first.date_number = series, 1
    first.save(update_fields=["series", "date_number"])
    return series


def set_page(series: Series, page: PageContent) -> None:
    series.pages.update_or_create(defaults=page.content)


def take_edit(series: Series, edited: Repeatable, edit: Edit) -> set[int]:
    """Copies a saved date's times and settings to its locked series. Call `spread_edit` next.

    Returns the ids of the other dates that must move.
    """
    is_last = edited.repeat == Repeat.NEVER
    repeats_otherwise = edited.zone != series.zone or not (is_last or edited.repeat == series.repeat)
    if edit.this_date_only and (repeats_otherwise or is_last != bool(series.ended_at)):
        message = gettext("The time zone and the repetition belong to the series, not to one date.")
        raise Refusal(message, "this_date_only")
    moves_later_dates = not is_last and (edit.later_dates_too or repeats_otherwise)
    to_move = _move_later_dates(series, edited) if moves_later_dates else set()
    _set_settings(series, edited, edit)
    series.edits += 1
    return to_move


def spread_edit(
    series: Series, edited: Row, by: User, to_move: set[int]
) -> Iterator[tuple[Row, dict[str, Any]]]:
    """Ends or resumes the series if need be, and saves it. Yields other dates with the fields to change."""
    dates, is_last = dates_of(series), edited.repeat == Repeat.NEVER
    if is_last and not series.ended_at:
        _end_with(series, edited, by)
    elif series.ended_at and not is_last:
        series.ended_at = None
        dates.resume(by)
    series.save()
    for date in dates.open().exclude(pk=edited.pk):
        due = {name: value for name, value in series.shared_settings.items() if name not in date.own_settings}
        due |= {"repeat": edited.repeat, "zone": edited.zone}
        if date.pk in to_move:
            due |= date.time_fields(usual_times(series, date.date_number))
        if changes := {name: value for name, value in due.items() if getattr(date, name) != value}:
            yield date, changes


def _end_with(series: Series, last: Repeatable, by: User) -> None:
    for date in coming_dates(series):
        if date.starts_at < last.starts_at and not date.row:
            schedule_date(series, date.number)  # an ended series has only the dates that have a row
    series.ended_at, dates = timezone.now(), dates_of(series)
    dates.end(by, dates.all().filter(starts_at__gt=last.starts_at))


def _count_from(series: Series, date: Repeatable, number: int) -> None:
    series.first_times = [local_time(each, date.zone).isoformat() for each in date.times]
    series.first_number, series.repeat, series.zone = number, date.repeat, date.zone


def _move_later_dates(series: Series, edited: Repeatable) -> set[int]:
    """Bases the later dates' times on this date.

    Returns the ids of those that were not moved individually.
    """
    for date in coming_dates(series):
        if date.number < edited.date_number and not date.row:
            schedule_date(series, date.number)  # which keeps it where it is
    later = dates_of(series).open().filter(date_number__gt=edited.date_number)
    unmoved = {date.pk for date in later if date.times == usual_times(series, date.date_number)}
    _count_from(series, edited, edited.date_number)
    return unmoved


def _set_settings(series: Series, edited: Repeatable, edit: Edit) -> None:
    """Gives the edited settings to the series, or marks them as the date's own."""
    own, values = set(edited.own_settings), edited.shared_settings
    for name in values.keys() & edit.settings:
        group = next((each for each in dates_of(series).set_together if name in each), {name})
        if not edit.this_date_only:
            series.shared_settings |= {each: values[each] for each in group}
        differs = any(series.shared_settings[each] != values[each] for each in group)
        own = own | group if differs else own - group
    edited.own_settings = sorted(own)
    edited.save(update_fields=["own_settings"])
