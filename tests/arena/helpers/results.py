"""Versions and results made up for tests of what comes after play."""

from unittest import mock

from django.db import transaction

from arena.bots.models import Bot, StoredProgram, Version
from arena.bots.versions import add_version, choose_version
from arena.jobs import life_cycle
from arena.jobs.hosts import announce_host, host_name
from arena.jobs.models import Host
from arena.ladder import rating
from arena.matches.models import Match
from arena.matches.playing import store_result
from arena.matches.queueing import queue_matches
from arena.operations import tasks
from arena.similarity.models import Fingerprint
from tablic import referee


@transaction.atomic
def made_up_version(league, owner, name):
    bot, _ = Bot.objects.get_or_create(league=league, owner=owner, name=name)
    source = StoredProgram.objects.create(
        digest=f"{bot.pk}-{bot.versions.count()}", language="python", size=1
    )
    Fingerprint.objects.create(program=source, hashes=b"")
    version = add_version(bot, source)
    version.built, version.status = source, Version.Status.READY
    version.save()
    choose_version(version)
    return version


def refit_stale_ladders():
    for ladder in rating.stale_ladders():
        rating.refit(ladder.league)


def tick():
    """Runs the scheduler's tick on this process's worker, which is spared the compilers' self-tests."""
    if not Host.objects.filter(name=host_name()).exists():
        announce_host(2, unsafe=False)
    with mock.patch.object(tasks, "test_languages"):
        tasks.tick()


def claimed(match):
    return life_cycle.claim(Match.objects.filter(pk=match.pk), "test")


def rated_match(*versions):
    return claimed(
        *queue_matches(versions[0].bot.league, [versions], Match.Kind.LADDER, Match.Priority.BACKGROUND)
    )


def finish(match, first_wins, games=8, faulting=None):
    """Stores a result in which the first of two bots wins so many games, two to a deal."""
    participants = list(match.participants.all())
    plan = referee.Match([referee.Bot("any", None)] * 2, match.league.terms(), match.seed, games // 2, False)
    usage = [{"decisions": 24, "cpu_ms": 12, "slowest_ms": 3, "peak_memory_mib": 10}] * 2
    reports = []
    for number in range(games):
        places = [1, 2] if number < first_wins else [2, 1]
        fault = referee.Fault(faulting, "crash", "exited", "", "") if faulting is not None else None
        game = {
            "deal": number // 2,
            "seats": [0, 1],
            "places": places,
            "winner": places.index(1),
            "scores": [9, 5] if places[0] == 1 else [5, 9],
            "rounds": [{"points": [9, 5]}],
            "fault": fault and fault.to_json(),
            "usage": usage,
        }
        reports.append(referee.Report(game, ["", ""], fault, [1, 0]))
    store_result(match, participants, plan, reports)
