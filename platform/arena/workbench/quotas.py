"""How much of the workers' time a person's tests may take."""

from datetime import timedelta

from django.db.models import Sum
from django.utils import timezone

from arena.accounts.models import User
from arena.leagues.models import League
from arena.workbench.models import DEFAULT_MINUTES_A_DAY, Quota, VersionTest


def minutes_a_day(league: League) -> int:
    quota = Quota.objects.filter(league=league).first()
    return quota.minutes_a_day if quota else DEFAULT_MINUTES_A_DAY


def set_minutes_a_day(league: League, minutes: int) -> None:
    Quota.objects.update_or_create(league=league, defaults={"minutes_a_day": minutes})


def seconds_left(user: User, league: League) -> float:
    """Returns the user's remaining test time. A test counts against it until a day after it last played."""
    since = timezone.now() - timedelta(days=1)
    recent = VersionTest.objects.filter(requested_by=user, league=league, not_before__gt=since)
    used: float = recent.aggregate(used=Sum("seconds", default=0))["used"]
    return max(0, 60 * minutes_a_day(league) - used)
