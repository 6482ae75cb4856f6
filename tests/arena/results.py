"""Versions and results made up for tests of what comes after play."""

from django.db import transaction

from arena.bots.models import Bot, StoredProgram, Version
from arena.bots.versions import add_version, choose_version
from arena.jobs import life_cycle
from arena.matches.models import Match
from arena.matches.playing import store_result
from arena.matches.queueing import queue_match
from tablic import referee


@transaction.atomic
def made_up_version(league, owner, name):
    bot, _ = Bot.objects.get_or_create(league=league, owner=owner, name=name)
    source = StoredProgram.objects.create(
        digest=f"{bot.pk}-{bot.versions.count()}", language="python", size=1
    )
    version = add_version(bot, source)
    version.built, version.status = source, Version.Status.READY
    version.save()
    choose_version(version)
    return version


def claimed(match):
    return life_cycle.claim(Match.objects.filter(pk=match.pk), "test")


def rated_match(*versions):
    return claimed(
        queue_match(versions[0].bot.league, versions, Match.Kind.LADDER, Match.Priority.BACKGROUND)
    )


def finish(match, first_wins, games=8):
    """Stores a result in which the first bot wins so many games."""
    participants = list(match.participants.all())
    plan = referee.Match([referee.Bot("any", None)] * 2, match.league.terms(), match.seed, games // 2, False)
    reports = []
    for number in range(games):
        places = [1, 2] if number < first_wins else [2, 1]
        game = {
            "seats": [0, 1],
            "places": places,
            "winner": places.index(1),
            "scores": [0, 0],
            "rounds": [],
            "fault": None,
        }
        reports.append(referee.Report(game, ["", ""], None))
    store_result(match, participants, plan, reports)
