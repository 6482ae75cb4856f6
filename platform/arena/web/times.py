"""Local times, and what changing clocks do to them."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from dateutil import tz
from django.utils.translation import gettext

from arena.web.refusal import Refusal

_YEARS = range(2000, 2100)


def instant(given: datetime, zone: str, field: str) -> datetime:
    """Converts a time to UTC. One without an offset is read in the zone, and must occur there once."""
    if given.year not in _YEARS:
        raise Refusal(gettext("The year %(year)s can't be right.") % {"year": given.year}, field)
    if given.tzinfo is None:
        words = {"time": f"{given:%Y-%m-%d %H:%M}", "zone": zone}
        given = given.replace(tzinfo=ZoneInfo(zone))
        if not tz.datetime_exists(given):
            message = gettext("%(time)s doesn't exist in %(zone)s: the clocks skip it. Choose another time.")
            raise Refusal(message % words, field)
        if given.utcoffset() != given.replace(fold=1).utcoffset():
            message = gettext("%(time)s comes twice in %(zone)s, as the clocks go back. Choose another time.")
            raise Refusal(message % words, field)
    return given.astimezone(UTC)


def nearest_instant(local: datetime, zone: str) -> datetime:
    """Converts a local time to UTC. A skipped time moves with the clocks, and a doubled one is the first."""
    return local.replace(tzinfo=ZoneInfo(zone), fold=0).astimezone(UTC)


def local_time(moment: datetime, zone: str) -> datetime:
    return moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None)
