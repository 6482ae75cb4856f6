"""Gathers the tournaments that came again into series, and indexes the fixtures that are there."""

from collections import defaultdict
from datetime import UTC, datetime
from itertools import count, islice
from typing import Any
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta
from django.db import migrations

STEPS = {"daily": relativedelta(days=1), "weekly": relativedelta(weeks=1), "monthly": relativedelta(months=1)}


def gather_series(apps: Any, schema_editor: Any) -> None:
    alike = defaultdict(list)
    for each in apps.get_model("tournaments", "Tournament").objects.order_by("pk"):
        alike[each.league_id, each.name, tuple(each.series_times)].append(each)
    for tournaments in alike.values():
        for members in _with_one_coming_date(tournaments):
            if any(each.repeat in STEPS for each in members):
                _make_series(apps, members)


def _with_one_coming_date(tournaments: list[Any]) -> list[list[Any]]:
    """A series had one scheduled tournament at a time, so a second one is of a twin series."""
    twins = [each for each in tournaments if each.status == "scheduled"][1:]
    return [[each for each in tournaments if each not in twins], *([each] for each in twins)]


def _make_series(apps: Any, members: list[Any]) -> None:
    last = [each for each in members if each.repeat in STEPS][-1]
    goes_on = last.status == "scheduled"
    series = apps.get_model("tournaments", "Series").objects.create(
        league_id=last.league_id,
        name=last.name,
        repeat=last.repeat,
        zone=last.zone,
        first_times=last.series_times,
        ended_at=None if goes_on else last.ended_at or last.starts_at,
    )
    if last.entry == "list":
        series.bots.set(last.entries.values_list("bot", flat=True))
    first, zone, numbers = datetime.fromisoformat(last.series_times[0]), ZoneInfo(last.zone), count(1)
    for each in members:
        # One that was started early takes the next date that is free.
        each.series, each.date_number = (
            series,
            next(
                number
                for number in numbers
                if (first + STEPS[last.repeat] * (number - 1)).replace(tzinfo=zone).astimezone(UTC)
                >= each.starts_at
            ),
        )
        each.save(update_fields=["series", "date_number"])


def index_meetings(apps: Any, schema_editor: Any) -> None:
    fixtures, meeting = (
        apps.get_model("tournaments", "Fixture").objects,
        apps.get_model("tournaments", "Meeting"),
    )
    rows = fixtures.filter(part="group").values_list(
        "pk", "tournament", "tournament__format", "round", "entrants"
    )
    meetings = (
        meeting(tournament_id=tournament, fixture_id=pk, entrant=entrant, column=column)
        for pk, tournament, kind, number, entrants in rows.iterator()
        for entrant in entrants
        for column in ([number] if kind == "swiss" else set(entrants) - {entrant})
    )
    while batch := list(islice(meetings, 5000)):
        meeting.objects.bulk_create(batch)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0007_series_stage_and_standings")]

    operations = [migrations.RunPython(gather_series), migrations.RunPython(index_meetings)]
