"""What a staged site's HTTP interface doesn't offer. `Stage.inside` runs these in a process of their own."""
# ruff: noqa: E402

import json
import os
import sys
import time
from datetime import timedelta
from itertools import combinations, cycle, islice

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "arena.settings"
django.setup()

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F
from django.test import Client
from django.utils import timezone

from arena.accounts.services import add_user, issue_token
from arena.bots.models import Bot, Check, Version
from arena.bots.store import store_program
from arena.jobs.hosts import answering_hosts, has_untested_languages
from arena.ladder.models import Ladder
from arena.ladder.workloads import FIRST_LEADERBOARD
from arena.leagues.models import League
from arena.matches.forecasts import time_for
from arena.matches.models import Match
from arena.matches.queueing import queue_matches
from benchmarks.drill.audit import audit  # noqa: F401
from bots_sandbox import Program
from tablic.starters import STARTERS
from tests.arena.helpers.results import finish, made_up_version, rated_match
from tests.end_to_end.running import wait_for


def add_people(prefix: str, count: int, organisers: bool = False) -> list[str]:
    """Their tokens."""
    return [issue_token(add_user(f"{prefix}{number}", organiser=organisers))[1] for number in range(count)]


def sign_in_people(prefix: str, count: int) -> list[str]:
    """Their sessions' keys."""
    keys = []
    for number in range(count):
        browser = Client()
        browser.force_login(add_user(f"{prefix}{number}"))
        keys.append(browser.cookies["sessionid"].value)
    return keys


def set_target(points: int) -> None:
    League.objects.update(target=points)


def retire(*names: str) -> None:
    """The house bots of these names, or with no names every bot."""
    (Bot.objects.filter(owner=None, name__in=names) if names else Bot.objects).update(retired=True)


def program_path(bot_id: int) -> str:
    return Version.objects.get(bot=bot_id).source.path


def rest_ladders() -> None:
    Ladder.objects.update(rests_until=timezone.now() + timedelta(days=1), rests_at_revision=10**12)


def wake_ladders() -> None:
    Ladder.objects.update(rests_until=timezone.now(), rests_at_revision=0)


def fill_leaderboard(count: int) -> None:
    """With bots that have had a match, so that a page is as long before a rush as after. The ladders rest."""
    league, starter = League.objects.get(slug="basic"), STARTERS["python"].read_bytes()
    greedy = league.bots.get(name="greedy").active_version
    for number in range(count):
        program = Program({"bot.py": b"# early %d\n%s" % (number, starter)}, "python", "bot.py")
        version = made_up_version(league, add_user(f"early{number}"), "mine")
        version.source = version.built = store_program(program)
        version.save()
        finish(rated_match(version, greedy), number % 9)
    Match.objects.update(ended_at=timezone.now() - timedelta(days=1))
    rest_ladders()


def wait_for_languages(workers: int = 1) -> None:
    """Their self-tests would take a core from whatever is measured."""
    wait_for(
        "the self-tests",
        lambda: sum(not has_untested_languages(each) for each in answering_hosts()) >= workers,
    )


def sizes() -> float:
    """The mean bytes of a finished match's record and logs."""
    paths = [name for name in default_storage.every_name() if name.startswith("matches/")]
    return sum(map(default_storage.size, paths)) / Match.objects.filter(status=Match.Status.FINISHED).count()


def wait_for_ratings() -> None:
    stale = Ladder.objects.filter(fitted_revision__lt=F("league__revision__number"))
    wait_for("the last fit", lambda: not stale.exists())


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
        time.sleep(0.2)
    assert not Match.objects.filter(status=Match.Status.FAILED).exists()
    return time.perf_counter() - began


def seconds_until_firm(slug: str, people: int) -> float:
    """What the form for a new league says."""
    return time_for(FIRST_LEADERBOARD, League.objects.get(slug=slug).terms(), people).total_seconds()


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
