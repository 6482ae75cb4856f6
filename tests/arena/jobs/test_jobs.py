import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from unittest import mock

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from arena.bots.models import Check, Version
from arena.bots.uploading import upload
from arena.jobs import broker, life_cycle
from arena.ladder.models import Ladder, Rating
from arena.matches.models import HeadToHead, Match
from arena.matches.queueing import queue_matches
from arena.storage.discarding import remove_discarded_files
from bots_sandbox import SandboxError
from tablic.ratings import fit_deals
from tests.arena.helpers.results import claimed, finish, rated_match, refit_stale_ladders, tick
from tests.bots import FIRST_OPTION


@pytest.fixture
def match(house):
    return rated_match(house["greedy"].active_version, house["random"].active_version)


def later(**span):
    return mock.patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(**span))


def at_once(work, times):
    def in_thread(number):
        with closing(connection):
            return work(number)

    with ThreadPoolExecutor(times) as threads:
        return list(threads.map(in_thread, range(times)))


def take_messages(host):
    """Empties a worker's queue on the real broker, and gives each message's task and arguments."""
    found = []
    with broker.app.connection_for_write() as link, link.SimpleQueue(broker.queue_of(host.name)) as queue:
        while message := queue.queue.get(no_ack=True):
            found.append((message.headers["task"], message.decode()[0]))
    return found


def break_down(job):
    raise SandboxError("the disk is on fire")


def test_a_result_delivered_twice_counts_once(match):
    finish(match, 5)
    with pytest.raises(life_cycle.LeaseLost):
        finish(match, 1)
    assert HeadToHead.objects.get().games == 8
    assert [each.wins for each in match.participants.all()] == [5, 3]


def test_the_record_survives_a_result_delivered_twice(match, client):
    finish(match, 5)
    life_cycle.run(match, lambda job: finish(job, 1))
    games = client.get(f"/api/v1/matches/{match.pk}/record/").json()["games"]
    assert sum(game["winner"] == 0 for game in games) == 5


@pytest.mark.slow
def test_the_files_of_an_attempt_that_was_cut_off_are_removed_and_the_results_stay(ana, house, worker):
    ana.match(worker.ready(ana, f"print('hello')\n{FIRST_OPTION}"), house["random"])
    with (
        mock.patch.object(default_storage, "save", wraps=default_storage.save) as save,
        mock.patch("arena.matches.playing.add_to_totals", side_effect=SandboxError("the power is off")),
    ):
        worker.play_all()
    abandoned = [call.args[0] for call in save.call_args_list]
    with later(minutes=1):
        worker.play_all()
    match = Match.objects.get(status="finished")
    named = [match.record_path, match.participants.first().log_path]
    with later(days=2):
        remove_discarded_files(100)
    assert [default_storage.exists(path) for path in abandoned + named] == [False, False, True, True]


def test_a_frozen_worker_loses_its_match_and_its_late_result_is_dropped(match):
    life_cycle.requeue_expired(Match.objects.all())
    assert claimed(match) is None
    with later(seconds=31):
        life_cycle.requeue_expired(Match.objects.all())
    with later(minutes=1):
        again = claimed(match)
    life_cycle.run(match, lambda job: finish(job, 8))
    finish(again, 2)
    assert [each.wins for each in match.participants.all()] == [2, 6]


def test_a_failing_machine_blames_no_bot_and_the_match_is_set_aside(match, teacher, client):
    life_cycle.run(match, break_down)
    assert claimed(match) is None
    for minutes in (1, 2):
        with later(minutes=minutes):
            life_cycle.run(claimed(match), break_down)
    assert (
        client.get(f"/api/v1/matches/{match.pk}/").json().items()
        >= {"status": "failed", "seed": None, "faults": [0, 0]}.items()
    )
    assert not HeadToHead.objects.exists()
    assert "on fire" in teacher.browser.get(match.get_absolute_url()).text
    assert "on fire" not in client.get(match.get_absolute_url()).text


def test_a_check_that_keeps_failing_does_not_stay_checking_for_ever(ana):
    ana.upload()
    for minutes in range(3):
        with later(minutes=minutes):
            life_cycle.run(life_cycle.claim(Check.objects.all(), "test"), break_down)
    assert "not your fault" in Version.objects.get(status="rejected").error


def test_a_stop_of_the_site_costs_a_match_no_attempt(match):
    life_cycle.requeue_interrupted("another host")
    assert claimed(match) is None
    life_cycle.requeue_interrupted("test")
    assert claimed(match).failures == 0


def test_an_upload_outlives_a_dead_broker_and_its_check_is_sent_again_until_it_is_claimed(
    ana, worker, django_capture_on_commit_callbacks
):
    Ladder.objects.update(rests_until="2999-01-01T00:00Z", rests_at_revision=10**12)
    with (
        mock.patch.object(broker.app, "send_task", side_effect=OSError),
        django_capture_on_commit_callbacks(execute=True),
    ):
        assert ana.upload().status_code == 201
    take_messages(worker.host)
    check = [("arena.check_version", [Check.objects.get().pk])]
    for seconds, sent in ((0, check), (2, []), (6, check)):
        with later(seconds=seconds), django_capture_on_commit_callbacks(execute=True):
            tick()
        assert take_messages(worker.host) == sent
    for _ in range(2):
        broker.app.tasks["arena.check_version"](*check[0][1])
    assert Check.objects.values_list("status", "failures").get() == ("finished", 0)


def test_a_check_goes_before_waiting_ladder_matches(ana, worker):
    tick()
    ana.upload()
    assert worker.do_next()
    assert Check.objects.get().status == "finished"
    assert set(Match.objects.values_list("status", flat=True)) == {"queued"}


@pytest.mark.django_db(transaction=True)
class TestAtTheSameMoment:
    def test_one_worker_gets_the_match(self, match):
        life_cycle.requeue_interrupted("test")
        assert sum(job is not None for job in at_once(lambda _: claimed(match), 6)) == 1

    def test_ratings_equal_a_fresh_fit(self, league, house):
        greedy, random = house["greedy"].active_version, house["random"].active_version
        matches = [rated_match(greedy, random) for _ in range(6)]
        at_once(lambda number: (finish(matches[number], number), refit_stale_ladders()), 6)
        stored = Rating.objects.get(version=random)
        # Wins 0 to 5 of 8, two to a deal, make 6 deals won twice and 3 won once.
        assert HeadToHead.objects.values_list("games", "deals", "scored_games").get() == (48, 24, 48)
        fresh = fit_deals(list(HeadToHead.objects.values_list(*HeadToHead.FITTED)), greedy.pk)[random.pk]
        assert HeadToHead.objects.get().deal_shares(greedy.pk)[1] == 6
        assert (stored.elo, stored.low, stored.high) == pytest.approx(fresh)
        assert stored.games == 48

    def test_two_ticks_queue_one_set_of_matches(self, worker):
        at_once(lambda _: tick(), 4)
        assert Match.objects.count() == worker.host.slots

    def test_uploads_of_one_name_get_their_own_numbers(self, ana, league):
        made = at_once(
            lambda number: upload(ana.user, league, "mine", "bot.py", b"print(%d)" % number)[0].number, 5
        )
        assert sorted(made) == [1, 2, 3, 4, 5]

    def test_a_long_match_keeps_its_lease(self, match, monkeypatch):
        monkeypatch.setattr(Match, "LEASE", timedelta(seconds=0.2))
        first = Match.objects.get().lease_until

        def wait_for_renewal(job):
            for _ in range(500):
                if Match.objects.get().lease_until != first:
                    return finish(job, 4)
                time.sleep(0.02)
            return None

        life_cycle.run(match, wait_for_renewal)
        assert Match.objects.get().status == "finished"


def test_friendly_matches_and_the_ladder_each_have_their_own_room(ana, boris, house, worker):
    pair = house["greedy"], house["random"]
    for person in (ana, ana, ana, boris, boris):
        person.match(*pair)
    queue_matches(
        pair[0].league, [[bot.active_version for bot in pair]] * 5, "ladder", Match.Priority.BACKGROUND
    )
    sent = Match.objects.filter(pk__in=[job for _, job in worker.inbox()])
    running = Counter(sent.values_list("requested_by__username", flat=True))
    assert running == {"ana": 2, "boris": 1, None: worker.host.slots}
    assert running.total() + 1 < worker.host.processes


def test_an_organiser_sees_a_failed_match_and_retries_it(match, teacher, worker):
    Match.objects.update(status="failed", failures=3, last_failure="the disk is on fire")
    assert teacher.api.get("/api/v1/operations/").json()["failed"][0]["last_failure"] == "the disk is on fire"
    assert "on fire" in teacher.browser.get("/operations/").text
    teacher.browser.post(f"/matches/{match.pk}/retry/")
    assert teacher.api.get("/api/v1/operations/").json()["queue"][1] == {
        "kind": "ladder",
        "queued": 1,
        "running": 0,
    }
    worker.play_all()
    assert (
        teacher.api.get("/api/v1/operations/").json().items()
        >= {"failed": [], "last_five_minutes": 1}.items()
    )
    assert teacher.send("post", f"matches/{match.pk}/retry/").status_code == 400
