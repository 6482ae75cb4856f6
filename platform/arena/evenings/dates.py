"""An evening as a kind of date in a series, and in the calendar feed."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any

import icalendar
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from arena.accounts.models import User
from arena.evenings import phrases
from arena.evenings.access import lock_evening
from arena.evenings.closing import call_off, log
from arena.evenings.models import KIND, Attendee, Evening
from arena.evenings.planning import edit_evening
from arena.leagues.models import League
from arena.series.kinds import Competitor, DateKind, Season
from arena.series.selectors import coming_dates, usual_times
from arena.web.refusal import Refusal

_PAST = timedelta(days=366)


class EveningDates(DateKind[Evening]):
    name, model = KIND, Evening
    has_entrants = False
    competitor_heading, played_heading = _("Player"), _("Evenings")

    def open(self) -> QuerySet[Evening]:
        skipped = Q(status=Evening.Status.CANCELLED, starts_at__gt=timezone.now())
        return self.all().filter(Q(status=Evening.Status.SCHEDULED) | skipped)

    def played(self, season: Season) -> QuerySet[Evening]:
        rows = self.all().filter(status=Evening.Status.CLOSED)
        if season.since:
            rows = rows.filter(starts_at__gte=season.since)
        return rows.filter(starts_at__lt=season.until) if season.until else rows

    def competitors(self, season: Season) -> list[Competitor]:
        placed = Attendee.objects.filter(evening__in=self.played(season), rank__isnull=False).exclude(
            user=None
        )
        ranks_of = defaultdict(list)
        for user_id, name, rank in placed.values_list("user", "user__username", "rank"):
            ranks_of[user_id, name].append(rank or 0)
        return [
            Competitor(user_id, name, name, "", reverse("person", args=[name]), ranks, is_bot=False)
            for (user_id, name), ranks in ranks_of.items()
        ]

    def create(self, fields: dict[str, Any]) -> Evening:
        return Evening.objects.create(**fields)

    def lock(self, date: Evening) -> Evening:
        return lock_evening(date.pk)

    def move(self, by: User, date: Evening, times: list[datetime]) -> None:
        if times[0] < timezone.now():
            raise Refusal(str(_("That time has passed. Check the date and the time zone.")), "starts_at")
        edit_evening(by, date, {"opens_at": times[0], "closes_at": times[-1]})

    def skip(self, by: User, date: Evening) -> None:
        call_off(date, by)

    def restore(self, by: User, date: Evening) -> None:
        date.status, date.ended_with_series, date.edits = Evening.Status.SCHEDULED, False, date.edits + 1
        date.save(update_fields=["status", "ended_with_series", "edits"])
        log(date, by, phrases.RESTORED)

    def end(self, by: User, dates: QuerySet[Evening]) -> None:
        for date in dates.filter(status=Evening.Status.SCHEDULED):
            date.status, date.ended_with_series, date.edits = Evening.Status.CANCELLED, True, date.edits + 1
            date.save(update_fields=["status", "ended_with_series", "edits"])

    def resume(self, by: User) -> None:
        for date in self.open().filter(ended_with_series=True):
            self.restore(by, date)

    def update_notices(self) -> None:
        """Nobody enters an evening beforehand, so nobody was told of its date."""


def calendar_events(
    league: League, user: User | None, absolute: Callable[[str], str]
) -> list[icalendar.Event]:
    """Lists the past year's evenings, the coming ones, and each series' next eight dates."""
    recent = league.evenings.filter(day=None, starts_at__gt=timezone.now() - _PAST)
    return [_event(each, absolute) for each in (*recent, *_dates_without_a_row(league))]


def _dates_without_a_row(league: League) -> Iterator[Evening]:
    for series in league.series.filter(kind=KIND, ended_at=None):
        for date in coming_dates(series):
            if date.row is None:
                times = Evening.time_fields(usual_times(series, date.number))
                yield Evening(
                    **series.shared_settings,
                    **times,
                    series=series,
                    date_number=date.number,
                    edits=series.edits,
                )


def _event(evening: Evening, absolute: Callable[[str], str]) -> icalendar.Event:
    series = absolute(reverse("series", args=[evening.series_id])) if evening.series_id else ""
    link, event = absolute(evening.get_absolute_url()) if evening.pk else series, icalendar.Event()
    event.add("uid", f"{series}#{evening.date_number}" if series else link)  # the same once it has a row
    event.add("sequence", evening.edits)
    event.add("dtstamp", timezone.now())
    event.add("dtstart", evening.starts_at)
    event.add("dtend", evening.closes_at)
    event.add("summary", evening.name)
    event.add("description", link)
    event.add("url", link)
    event.add("status", "CANCELLED" if evening.status == Evening.Status.CANCELLED else "CONFIRMED")
    return event
