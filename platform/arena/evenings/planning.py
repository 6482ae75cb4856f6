"""Scheduling an evening, and changing it. The form and the API both come here."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.evenings import phrases
from arena.evenings.access import lock_as_organiser
from arena.evenings.closing import advance, log, move_close
from arena.evenings.models import KIND, SHARED_SETTINGS, Evening
from arena.leagues.access import require_organiser
from arena.leagues.locking import lock_open_league
from arena.leagues.models import League
from arena.series.editing import Edit, spread_edit, start_series, take_edit
from arena.series.locking import lock_for_a_new_series
from arena.series.models import MAX_NAME_LENGTH, Repeat
from arena.series.scheduling import schedule_next
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name
from arena.web.times import instant
from arena.web.zones import zone_names

MAX_UNFINISHED = 100
MAX_DAYS = 31
_SETTINGS = (*SHARED_SETTINGS, "zone", "repeat")
_FIXED_ONCE_OPEN = ("version_id", "deals", "zone", "repeat")
_LAST_SECONDS = timedelta(seconds=3)


@transaction.atomic
def create_evening(user: User, league: League, given: Mapping[str, Any]) -> Evening:
    """Schedules an evening from the model's fields, and `opens_at`. A start that has passed means now."""
    require_organiser(user, league)
    league = lock_open_league(league.pk)
    if league.evenings.filter(status__in=Evening.UNFINISHED, day=None).count() >= MAX_UNFINISHED:
        message = _("This league has %(most)s evenings that have yet to close, the limit.")
        raise TooMany(message % {"most": MAX_UNFINISHED})
    evening = Evening(league=league)
    _store(user, evening, given)
    log(evening, user, phrases.SCHEDULED)
    return advance(evening)


@transaction.atomic
def edit_evening(user: User, evening: Evening, given: Mapping[str, Any]) -> None:
    """Changes an evening. Once it is open, only its name, its admission and its close, and for it alone.

    In a series the settings hold for every coming date unless `this_date_only` is given, and the times for
    this date unless `later_dates_too` is.
    """
    lock_for_a_new_series(evening)
    evening = advance(lock_as_organiser(user, evening))
    # Its seed must not be told and then be secret again.
    if not evening.is_unfinished or evening.closes_at < timezone.now() + _LAST_SECONDS:
        raise Refusal(_("This evening has closed, so it can no longer be changed."))
    evening.edits += 1
    if evening.is_scheduled:
        _store(user, evening, given)
    else:
        _change_open(evening, given)
    log(evening, user, phrases.EDITED)
    advance(evening)


def _change_open(evening: Evening, given: Mapping[str, Any]) -> None:
    changes = {name for name in given.keys() & _FIXED_ONCE_OPEN if given[name] != getattr(evening, name)}
    if changes or "opens_at" in given:
        raise Refusal(_("This evening is open, so only its name, who may play and its close can change."))
    _set_fields(evening, given)
    evening.save()
    move_close(evening, evening.closes_at)


def _store(user: User, evening: Evening, given: Mapping[str, Any]) -> None:
    _set_fields(evening, given)
    evening.save()
    if series := evening.series:
        scopes = {name: given.get(name, False) for name in ("this_date_only", "later_dates_too")}
        to_move = take_edit(series, evening, Edit(user, given.keys() & SHARED_SETTINGS, **scopes))
        for date, changes in spread_edit(series, evening, user, to_move):
            Evening.objects.filter(pk=date.pk).update(**changes, edits=date.edits + 1)
        schedule_next(series.pk)
    elif evening.repeat != Repeat.NEVER:
        start_series(KIND, evening)
    if evening.starts_at < (now := timezone.now()):  # only now, since a series keeps the hour that was given
        evening.starts_at = now
        evening.save(update_fields=["starts_at"])


def _set_fields(evening: Evening, given: Mapping[str, Any]) -> None:
    for name in given.keys() & _SETTINGS:
        setattr(evening, name, given[name])
    evening.name = tidy_name(evening.name, MAX_NAME_LENGTH)
    if evening.zone not in zone_names():
        raise Refusal(_("That is not a time zone. Name one like Europe/Belgrade."), "zone")

    def time(name: str, before: datetime) -> datetime:
        return instant(given[name], evening.zone, name) if name in given else before

    evening.starts_at, evening.closes_at = (
        time("opens_at", evening.starts_at),
        time("closes_at", evening.closes_at),
    )
    if evening.closes_at <= timezone.now():
        raise Refusal(_("That time has passed. Check the date and the time zone."), "closes_at")
    if evening.closes_at <= evening.starts_at:
        raise Refusal(_("It must close after it opens."), "closes_at")
    # A start that has passed means now, but a series repeats the times as they were given.
    is_single = evening.is_scheduled and evening.repeat == Repeat.NEVER
    opens_at = max(evening.starts_at, timezone.now()) if is_single else evening.starts_at
    if evening.closes_at - opens_at > timedelta(days=MAX_DAYS):
        raise Refusal(
            _("An evening can stay open for %(most)s days at most.") % {"most": MAX_DAYS}, "closes_at"
        )
