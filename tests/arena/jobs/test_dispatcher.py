"""Jobs are sent by need, and no more than there is room for."""

from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arena.bots.models import Check
from arena.celery import app
from arena.jobs import life_cycle
from arena.jobs.hosts import announce_host
from arena.jobs.models import Host
from arena.jobs.tasks import KINDS, dispatch
from arena.ladder import pairing
from arena.ladder.models import Ladder
from arena.leagues.models import League, Revision
from arena.matches.models import Match, Statistics
from arena.matches.queueing import queue_matches
from arena.tournaments.declarations import TOURNAMENT_MATCHES
from tests.arena.conftest import Worker
from tests.arena.helpers.results import claimed, finish, made_up_version, tick
from tests.arena.tournaments.cups import Cup, later, made_up_bots


def rest_ladders():
    Ladder.objects.update(rests_until="2999-01-01T00:00Z", rests_at_revision=10**12)


def slow_uploads(person, version, count=200):
    Check.objects.bulk_create(Check(version=version, requested_by=person.user) for _ in range(count))


def start_everything(worker):
    """Claims all that is sent, and counts the running jobs by their task."""
    for kind, job_id in worker.inbox():
        life_cycle.claim(kind.jobs().filter(pk=job_id), worker.host.name)
    return (
        Counter({kind.task[6:]: kind.jobs().filter(status="running").count() for kind in KINDS}) + Counter()
    )


def test_after_200_slow_uploads_a_tournament_gets_the_next_slot_and_checks_and_first_ratings_keep_a_share(
    league, ana, teacher, house
):
    worker, newcomer = Worker(announce_host(8, unsafe=False)), made_up_version(league, ana.user, "new")
    slow_uploads(ana, newcomer)
    lineups = [[newcomer, house["greedy"].active_version]] * 200
    queue_matches(league, lineups, Match.Kind.LADDER, Match.Priority.SOMEONE_WAITS)
    assert start_everything(worker) == {"check_version": 5, "play_first_match": 5}

    Cup(teacher, made_up_bots(league, ana, 16))
    finish(Match.objects.filter(status="running").last(), 4)
    assert start_everything(worker)["play_tournament_match"] == 1
    Check.objects.filter(status="running").update(status="finished")
    Match.objects.filter(status="running").update(status="finished")
    assert start_everything(worker) == {"play_tournament_match": 5, "check_version": 3, "play_first_match": 2}


def test_the_check_that_a_start_waits_for_goes_before_older_ones(league, ana, teacher, worker):
    slow_uploads(ana, made_up_version(league, ana.user, "other"))
    entrants = made_up_bots(league, ana, 2)
    Cup(teacher, entrants, starts_at=later(minutes=3))
    slow_uploads(ana, entrants[0].active_version, 1)
    assert Check.objects.latest("pk").pk in [job_id for _, job_id in worker.inbox()]


@pytest.mark.parametrize(("processes", "sent"), [(1, 1), (4, 2), (6, 4), (11, 7)])
def test_no_more_is_sent_than_the_pool_can_start_with_room_left_for_upkeep(
    ana, boris, house, processes, sent
):
    worker = Worker(announce_host(2, unsafe=False, processes=processes))
    pair = house["greedy"], house["random"]
    slow_uploads(ana, pair[0].active_version, 9)
    for person in (ana, ana, boris, boris):
        person.match(*pair)
    for priority in (Match.Priority.SOMEONE_WAITS, Match.Priority.BACKGROUND):
        queue_matches(pair[0].league, [[bot.active_version for bot in pair]] * 9, "ladder", priority)
    assert len(worker.inbox()) == len(worker.inbox()) == sent


@pytest.mark.parametrize("slots", [1, 8])
@pytest.mark.slow
def test_beside_199_settled_leagues_the_one_with_a_new_bot_gets_the_matches(league, ana, slots):
    announce_host(slots, unsafe=False)
    for number in range(198):
        settled = League.objects.create(slug=f"settled-{number}", rules_json=league.rules_json)
        Revision.objects.get_or_create(league=settled)
        Ladder.objects.create(league=settled)
        for name in "ab":
            made_up_version(settled, ana.user, name)
    versions = league.bots.model.objects.values_list("active_version", flat=True)
    Statistics.objects.bulk_create(Statistics(version_id=each, games=pairing.MAX_GAMES) for each in versions)
    new = made_up_version(league, ana.user, "new")
    while Match.objects.filter(status="finished").count() < 20:
        Ladder.objects.update(rests_until=timezone.now())
        tick()
        for match in Match.objects.filter(status="queued"):
            finish(claimed(match), 4)
    assert Match.objects.filter(participants__version=new).count() == Match.objects.count() == 20


@pytest.mark.slow
def test_a_finished_match_costs_as_many_queries_beside_twenty_live_tournaments_as_beside_one(
    league, ana, teacher, worker
):
    rest_ladders()
    bots = made_up_bots(league, ana, 6)

    def queries_after_a_match():
        match = claimed(Cup(teacher, bots).queued[0])
        finish(match, 6)
        Match.objects.filter(status="queued").update(lease_until=None)
        Host.objects.update(seen_at=timezone.now())  # or a heartbeat may fall due meanwhile
        with CaptureQueriesContext(connection) as queries:
            TOURNAMENT_MATCHES.afterwards(match)
            dispatch()
        assert match.fixture.tournament.fixtures.exclude(decided_at=None).count() == 1
        return len(queries)

    alone = queries_after_a_match()
    for _ in range(19):
        Cup(teacher, bots)
    assert queries_after_a_match() == alone


def test_every_kind_of_job_and_everything_in_the_schedule_is_a_named_task():
    named = {kind.task for kind in KINDS} | {entry["task"] for entry in app.conf.beat_schedule.values()}
    assert named <= set(app.tasks)
    assert {kind.jobs().model for kind in KINDS} == {jobs.model for jobs in life_cycle.all_jobs()}
