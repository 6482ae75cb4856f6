"""What a staged site's HTTP interface doesn't offer. `Stage.inside` runs these in a process of their own."""
# ruff: noqa: E402

import json
import os
import sys
import time
from itertools import combinations, cycle, islice

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "arena.settings"
django.setup()

from django.db import transaction

from arena.accounts.services import add_user, issue_token
from arena.bots.models import Bot, Check, Version
from arena.leagues.models import League
from arena.matches.models import Match
from arena.matches.queueing import queue_matches
from benchmarks.drill.audit import audit  # noqa: F401


def add_people(prefix: str, count: int, organisers: bool = False) -> list[str]:
    """Their tokens."""
    return [issue_token(add_user(f"{prefix}{number}", organiser=organisers))[1] for number in range(count)]


def set_target(points: int) -> None:
    League.objects.update(target=points)


def retire(*names: str) -> None:
    """The house bots of these names, or with no names every bot."""
    (Bot.objects.filter(owner=None, name__in=names) if names else Bot.objects).update(retired=True)


def check_waits() -> list[float]:
    """Seconds from upload to verdict, for each that passed."""
    passed = Check.objects.filter(version__status=Version.Status.READY)
    return sorted((check.ended_at - check.created_at).total_seconds() for check in passed)


def play(count: int, deals: int) -> float:
    """Keeps rated matches between the uploaded bots queued until so many have finished. Gives the seconds."""
    versions = list(Version.objects.filter(bot__owner__isnull=False).select_related("bot__league"))
    pairs, began = cycle(combinations(versions, 2)), time.perf_counter()
    unfinished = Match.objects.filter(status__in=Match.UNFINISHED)
    while count or unfinished.exists():
        if count and unfinished.count() < 25:
            tables = list(islice(pairs, min(count, 50)))
            with transaction.atomic():
                queued = queue_matches(versions[0].bot.league, tables, "ladder", Match.Priority.BACKGROUND)
                Match.objects.filter(pk__in=[match.pk for match in queued]).update(deals=deals)
            count -= len(tables)
        time.sleep(0.25)
    assert not Match.objects.filter(status=Match.Status.FAILED).exists()
    return time.perf_counter() - began


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
